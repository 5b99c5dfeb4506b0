import "./activity.css";
import { type Game, GameState } from "@turnhall/sdk";
import { useEffect, useRef } from "react";
import { Link, useLocation } from "wouter";
import { client } from "../api/client";
import { useShared } from "../api/listeners";
import { useMyId } from "../api/session";
import { useSource } from "../api/useQuery";
import { count } from "../catalog/words";
import { searches } from "../matchmaking/search";
import { useStored } from "../preferences/stored";
import { useSound } from "../table/sound";
import { useTitleCall } from "../ui/title";
import { GameLine, MailLine, NotificationLine, SearchLine, SignedOutLine, useGameCall } from "./Lines";
import { noteGame, useMyGames } from "./myGames";
import { signedOut } from "./signOut";
import { byUrgency, isLive, isTurnOf } from "./urgency";
import { useActivity } from "./useActivity";

const MOST_LINES = 3;
const MOST_FOLLOWED = 20;

/** What needs the player now, under the header of every page and in the window's title. */
export function ActivityBar() {
  const myId = useMyId();
  const [path] = useLocation();
  const needs = useActivity();
  const search = useStored(searches).current;
  const lostSession = useShared(signedOut);
  const shownGame = useMyGames().find(({ id }) => path === `/games/${id}`);
  const games = needs.games.slice(0, MOST_LINES);
  const notifications = needs.notifications.slice(0, Math.min(2, MOST_LINES - games.length));
  const others = needs.games.length - games.length;
  const calling = needs.games.filter((game) => isTurnOf(game, myId));
  useSound("start", calling.length);

  // A board is sized to the room that the bar leaves.
  const frame = useRef<HTMLElement>(null);
  useEffect(() => {
    const measuring = new ResizeObserver(() => {
      document.documentElement.style.setProperty("--activity-height", `${frame.current?.offsetHeight ?? 0}px`);
    });
    if (frame.current) measuring.observe(frame.current);
    return () => measuring.disconnect();
  }, []);

  const followed = needs.games.filter(isLive).slice(0, MOST_FOLLOWED);
  const [titled] = byUrgency(shownGame && isTurnOf(shownGame, myId) ? [shownGame, ...games] : games, myId);
  return (
    <section ref={frame} className="activity" aria-label="Your activity" aria-live="polite">
      {lostSession && <SignedOutLine game={lostSession.game} />}
      {games.map((game) => (
        <GameLine key={game.id} game={game} />
      ))}
      {others > 0 && path !== "/" && (
        <p className="activity-line">
          <Link href="/">And {count(others, "more game")}</Link>
        </p>
      )}
      {search && path !== "/" && <SearchLine search={search} />}
      {notifications.map((it) => (
        <NotificationLine key={it.sequence} notification={it} />
      ))}
      {!shownGame && <MailLine />}
      {followed.map(({ id }) => (
        <Follower key={id} gameId={id} />
      ))}
      {lostSession?.game ? (
        <Title call="Signed out" />
      ) : (
        titled?.state === GameState.ACTIVE && <GameTitle game={titled} />
      )}
    </section>
  );
}

/** Watches a game that is not on the page. That keeps its countdown true, and its player from being taken for gone. */
function Follower({ gameId }: { gameId: string }) {
  useSource(gameId, async (signal) => {
    for await (const { game } of client.followGame({ gameId }, { signal })) noteGame(game);
  });
  return null;
}

function Title({ call }: { call: string }) {
  useTitleCall(call);
  return null;
}

function GameTitle({ game }: { game: Game }) {
  const { words, countdown } = useGameCall(game);
  return <Title call={countdown ? `${words} ${countdown}` : words} />;
}
