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
  expired: "Nobody joined in time",
};

export function reasonLabel({ reason }: Pick<GameResult, "reason">): string {
  return REASONS[reason] ?? capitalize(reason);
}

/** In a tournament, the game of a player whom the organiser removed ends as if they had left, or never come. */
export function toldResult(result: GameResult, { tournamentId }: Game): GameResult {
  return tournamentId && ["abandonment", "no-show"].includes(result.reason) ? { ...result, reason: "forfeit" } : result;
}

/** "1–0" or "½–½". Empty for a game with no scores. */
export function scoreLabel({ scores }: Pick<GameResult, "scores">): string {
  return scores.map((score) => (score === 0.5 ? "½" : score)).join("–");
}
