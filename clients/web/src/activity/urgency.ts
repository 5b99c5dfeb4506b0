import { durationMs, type Game, GameState, remainingMs, type Seat, timestampMs } from "@turnhall/sdk";
import { isSlow, toClockChoice } from "../catalog/timeControls";

/** Whether a game is played in one sitting, so that a player who goes away loses it. */
export function isLive({ awayTimeout, timeControl }: Game): boolean {
  if (awayTimeout && durationMs(awayTimeout) > 0) return true;
  return timeControl !== undefined && !isSlow(toClockChoice(timeControl));
}

const isPlayedBy = (seat: Seat | undefined, playerId: string | undefined) => seat?.playerId === playerId && !seat?.bot;

export function isTurnOf(game: Game, playerId: string | undefined): boolean {
  return game.state === GameState.ACTIVE && game.movers.some((seat) => isPlayedBy(game.seats[seat], playerId));
}

/** How long the player has to move, or else the first mover, unless nothing limits it. */
export function timeToMove(game: Game, playerId: string | undefined, now: number): number | undefined {
  if (game.state !== GameState.ACTIVE || !game.deadline) return undefined;
  const seat = game.movers.find((mover) => isPlayedBy(game.seats[mover], playerId)) ?? game.turn;
  if (game.clock?.runningSeats.includes(seat)) return remainingMs(game, seat, now);
  return Math.max(0, timestampMs(game.clock?.deadlines[seat] ?? game.deadline) - now);
}

/** Live games first, then those that wait for the player, then by deadline. */
export function byUrgency(games: Game[], playerId: string | undefined): Game[] {
  const rank = (game: Game) =>
    (isLive(game) && game.state === GameState.ACTIVE ? 0 : 2) + (isTurnOf(game, playerId) ? 0 : 1);
  const deadline = (game: Game) => (game.deadline ? timestampMs(game.deadline) : Number.MAX_SAFE_INTEGER);
  const waitsLast = (game: Game) => (game.state === GameState.WAITING ? 4 : rank(game));
  return games.toSorted((one, other) => waitsLast(one) - waitsLast(other) || deadline(one) - deadline(other));
}
