import { type Game, GameState, type Notification, timestampMs } from "@turnhall/sdk";
import { isInvitedTo, roleIn } from "../game/roles";
import { byUrgency, isLive, isTurnOf } from "./urgency";

/** The notifications that are worth a line of the bar, and not only the bell's count. */
const TOLD_AT_ONCE = [
  ...["game-over", "invitation-declined", "invitation-withdrawn", "invitation-expired"],
  ...["tournament-removed", "tournament-bye", "tournament-replay", "tournament-finished", "tournament-cancelled"],
];
const FRESH_MS = 3_600_000;

export interface Situation {
  myId: string | undefined;
  games: Game[];
  /** The unread notifications that the page does not show, oldest first. */
  news: Notification[];
  path: string;
  now: number;
}

/** What needs the player now, besides what the page shows. Each list has its most urgent first. */
export interface Needs {
  games: Game[];
  /** Open invitations, and then what has just happened. */
  notifications: Notification[];
}

export function needsOf({ myId, games, news, path, now }: Situation): Needs {
  const isShown = (game: Game) => path === `/games/${game.id}`;
  const running = byUrgency(games, myId).filter(({ state }) => state !== GameState.WAITING);
  const live = running.filter((game) => isLive(game) && !isShown(game));
  // A new line moves the board, so in a live game only another live game gets one.
  if (running.some((game) => isLive(game) && isShown(game))) return { games: live, notifications: [] };

  const canBeLost = (game: Game) => game.deadline !== undefined || !roleIn(game, myId).isAlone;
  const hasNews = (game: Game) => news.some(({ gameId }) => gameId === game.id);
  const slow = running.filter(
    (game) => !isLive(game) && !isShown(game) && ((isTurnOf(game, myId) && canBeLost(game)) || hasNews(game)),
  );

  const invitations = news.filter(
    ({ kind, gameId }) => kind === "invitation" && games.some((game) => game.id === gameId && isInvitedTo(game, myId)),
  );
  const events = news.filter(
    ({ kind, createTime }) => TOLD_AT_ONCE.includes(kind) && createTime && now - timestampMs(createTime) < FRESH_MS,
  );
  return {
    // Slow games can be many for days on end, so they take turns at one line.
    games: [...live, ...slow.slice(0, 1)],
    notifications: path === "/notifications" ? [] : [...events, ...invitations].reverse(),
  };
}
