import { type Game, GameState, type Notification, timestampMs } from "@turnhall/sdk";
import { useEffect } from "react";
import { useLocation } from "wouter";
import { client, required } from "../api/client";
import { useMyId } from "../api/session";
import { useSource } from "../api/useQuery";
import { useInbox, watchInbox } from "../notifications/inbox";
import { useMarkSeen, useNews } from "../notifications/news";
import { useServerNow } from "../ui/useServerNow";
import { liveGameAt, refreshMyGames, useMyGames, watchMyGames } from "./myGames";
import { type Needs, needsOf } from "./needs";

/** An older game was not begun in front of the player, who may have opened the site for something else. */
const JUST_BEGUN_MS = 60_000;

/** Follows the player's games and notifications, and gives what needs them now. Only the bar uses it. */
export function useActivity(): Needs {
  const myId = useMyId();
  const [path] = useLocation();
  const games = useMyGames();
  const news = useNews();
  const inbox = useInbox();
  useSource(myId, watchInbox);
  useSource(myId, watchMyGames);
  // The server also marks a notification as read when its game has moved on.
  useEffect(refreshMyGames, [inbox, path]);
  useMarkSeen();
  useTournamentCall(games, news);
  return needsOf({ myId, games, news, path, now: useServerNow(60_000) });
}

/** The pairings that this tab has acted on. A player who stayed, or who has left the game again, is left alone. */
const handled = new Set<string>();

/** Takes the player to a tournament game that has just begun, unless they are playing something else. */
function useTournamentCall(games: Game[], news: Notification[]) {
  const [path, navigate] = useLocation();
  useEffect(() => {
    const isPaired = ({ id }: Game) => news.some((it) => it.kind === "tournament-pairing" && it.gameId === id);
    const game = games.find((it) => it.state === GameState.ACTIVE && isPaired(it) && !handled.has(it.id));
    if (!game) return;
    handled.add(game.id);
    const isNew = client.serverNow() - timestampMs(required(game.createTime)) < JUST_BEGUN_MS;
    if (isNew && path !== "/practice" && !liveGameAt(path)) navigate(`/games/${game.id}`);
  }, [games, news, path, navigate]);
}
