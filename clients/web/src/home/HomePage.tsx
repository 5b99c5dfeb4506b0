import "./home.css";
import { useState } from "react";
import { Link, useSearchParams } from "wouter";
import { Icon, type IconName } from "../ui/Icon";
import { useTitle } from "../ui/title";
import { GamesToWatch } from "./GamesToWatch";
import { Lobby } from "./Lobby";
import { NewGameDialog } from "./NewGameDialog";
import type { Opponent } from "./newGame";
import { QuickMatch } from "./QuickMatch";
import { YourGames } from "./YourGames";

export default function HomePage() {
  const [query, setQuery] = useSearchParams();
  const invitedId = query.get("invite") ?? undefined;
  const [opponent, setOpponent] = useState<Opponent>();
  const dialog = invitedId ? "friend" : opponent;
  useTitle("Play");

  function closeDialog() {
    setOpponent(undefined);
    if (invitedId) setQuery({}, { replace: true });
  }

  return (
    <div className="page stack">
      <h1 className="visually-hidden">Play</h1>
      <YourGames />
      <div className="home-start">
        <QuickMatch />
        <div className="ways">
          <button type="button" onClick={() => setOpponent("bot")}>
            <Way icon="bot" title="Play a bot" text="Any board, any level, right now" />
          </button>
          <button type="button" onClick={() => setOpponent("friend")}>
            <Way icon="link" title="Invite a friend" text="Send a link. They need no account" />
          </button>
          <Link href="/practice">
            <Way icon="hint" title="Practise offline" text="With hints and undo, on this device" />
          </Link>
        </div>
      </div>
      <Lobby onCreate={() => setOpponent("anyone")} />
      <GamesToWatch />
      <p className="muted small">
        Imported games, and boards on which you play every side, are your <Link href="/study">study boards</Link>.
      </p>
      {dialog && <NewGameDialog opponent={dialog} invitedId={invitedId} onClose={closeDialog} />}
    </div>
  );
}

function Way({ icon, title, text }: { icon: IconName; title: string; text: string }) {
  return (
    <>
      <span className="way-icon">
        <Icon name={icon} />
      </span>
      <strong>{title}</strong>
      <span className="muted small">{text}</span>
    </>
  );
}
