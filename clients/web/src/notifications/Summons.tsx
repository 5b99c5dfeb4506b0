import { GameState, type Notification, timestampMs } from "@turnhall/sdk";
import { useEffect, useEffectEvent, useState } from "react";
import { useLocation } from "wouter";
import { client, required } from "../api/client";
import { useQuery } from "../api/useQuery";
import { roleIn } from "../game/roles";
import { PlayerName } from "../listing/PlayerName";
import { IconButton, LinkButton } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { subjectPath, useInbox } from "./inbox";

/** An older game was not begun in front of the player, who may have opened the site for something else. */
const JUST_BEGUN_MS = 60_000;
const MOST_SHOWN = 3;

/** Takes the player to a new tournament game, or else offers the way to it, as it does to an invitation. */
export function Summons({ unread }: { unread: Notification[] }) {
  const inbox = useInbox();
  const [path] = useLocation();
  const [dismissed, setDismissed] = useState<Notification[]>([]);
  const isLive = ({ gameId }: Notification) => !inbox.some((it) => it.kind === "game-over" && it.gameId === gameId);
  // Pairings come last, so that no number of invitations can crowd one out.
  const kinds = path === "/notifications" ? ["tournament-pairing"] : ["invitation", "tournament-pairing"];
  const calls = kinds
    .flatMap((kind) => unread.filter((it) => it.kind === kind && isLive(it) && !dismissed.includes(it)))
    .slice(-MOST_SHOWN);
  return (
    <div className="summons" aria-live="assertive">
      {calls.map((it) => (
        <Call key={it.sequence} notification={it} onDismiss={() => setDismissed([...dismissed, it])} />
      ))}
    </div>
  );
}

/** The games to which this tab has taken the player, who is free to leave them again. */
const visited = new Set<string>();

function Call({ notification, onDismiss }: { notification: Notification; onDismiss: () => void }) {
  const [path, navigate] = useLocation();
  const { gameId, fromPlayerId, kind } = notification;
  const isInvitation = kind === "invitation";
  const { data: advice, error } = useQuery(gameId, async (signal) => ({
    path,
    step: await advise(notification, path, signal),
  }));

  const follow = useEffectEvent(() => {
    // The player has moved on meanwhile, perhaps into a game.
    if (advice?.path !== path) return;
    visited.add(gameId);
    navigate(subjectPath(notification));
  });
  useEffect(() => {
    if (advice?.step === "go") follow();
  }, [advice]);

  if (!error && (!advice || advice.step === "ignore")) return null;
  return (
    <div className="summons-call">
      <Icon name={isInvitation ? "bolt" : "trophy"} />
      {isInvitation ? (
        <p>
          <PlayerName playerId={fromPlayerId} plain /> invites you to a game.
        </p>
      ) : (
        <p>Your tournament game has started.</p>
      )}
      <LinkButton href={subjectPath(notification)} variant="primary">
        {isInvitation ? "View" : "Go to game"}
      </LinkButton>
      <IconButton icon="close" label="Dismiss" onClick={onDismiss} />
    </div>
  );
}

async function advise({ gameId, kind }: Notification, path: string, signal: AbortSignal) {
  const read = (id: string) => client.games.getGame({ gameId: id }, { signal });
  const reply = await read(gameId);
  const game = required(reply.game);
  if (kind === "invitation") return game.state === GameState.WAITING ? "offer" : "ignore";
  if (game.state !== GameState.ACTIVE) return "ignore";

  const age = timestampMs(required(reply.serverTime)) - timestampMs(required(game.createTime));
  if (age > JUST_BEGUN_MS || visited.has(gameId) || path === "/practice") return "offer";
  const shownId = /^\/games\/([^/]+)$/.exec(path)?.[1];
  if (!shownId) return "go";
  const shown = required((await read(shownId)).game);
  return roleIn(shown, client.session.get()?.playerId).isPlaying ? "offer" : "go";
}
