import type { Game, GameResult } from "@turnhall/sdk";
import { capitalize } from "./words";

const REASONS: Partial<Record<string, string>> = {
  line: "Line completed",
  "board-full": "The board is full",
  timeout: "Time ran out",
  abandonment: "A player left the game",
  agreement: "By agreement",
  "fifty-moves": "Fifty-move rule",
  "seventy-five-moves": "Seventy-five-move rule",
  "no-first-move": "A first move was not made in time",
  aborted: "Called off by a player",
  "aborted-by-admin": "Called off by an admin",
  declined: "The invitation was declined",
  "fewest-points": "Fewest points",
  "shot-the-moon": "Shot the moon",
  expired: "Nobody joined in time",
};

export function reasonLabel({ reason }: Pick<GameResult, "reason">): string {
  return REASONS[reason] ?? capitalize(reason);
}

/** In a tournament, the game of a player whom the organiser removed ends as if they had left, or never come. */
export function toldResult(result: GameResult, { tournamentId }: Game): GameResult {
  return tournamentId && ["abandonment", "no-show"].includes(result.reason) ? { ...result, reason: "forfeit" } : result;
}

/** "1–0" or "½–½", or the game's own points. Empty for a game with no scores. */
export function scoreLabel({ scores, points = [] }: { scores: number[]; points?: number[] }): string {
  const label = (score: number) => (score === 0.5 ? "½" : Number(score.toFixed(2)));
  return (points.length > 0 ? points : scores).map(label).join("–");
}

/** The seats with the highest score, unless all scored nothing. */
export function firstPlaces(scores: number[]): number[] {
  return scores.flatMap((score, seat) => (score > 0 && score === Math.max(...scores) ? [seat] : []));
}

/** 1 for coming first alone, 0.5 for sharing first place, and otherwise 0. `undefined` for a seat with no score. */
export function standingOf(scores: number[], seat: number): number | undefined {
  const first = firstPlaces(scores);
  if (scores[seat] === undefined) return undefined;
  if (!first.includes(seat)) return 0;
  return first.length === 1 ? 1 : 0.5;
}
