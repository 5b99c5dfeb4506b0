import { type Board, type Standing, type Tournament, TournamentState } from "@turnhall/sdk";
import { capitalize } from "../catalog/words";

export const TIE_BREAKS: Partial<Record<string, { code: string; title: string }>> = {
  "direct-encounter": { code: "DE", title: "Direct encounter" },
  wins: { code: "Wins", title: "Number of wins" },
  "cut-buchholz": { code: "BH-1", title: "Buchholz without the lowest" },
  buchholz: { code: "BH", title: "Buchholz" },
  "sonneborn-berger": { code: "SB", title: "Sonneborn–Berger" },
};

export function tieBreak(name: string): { code: string; title: string } {
  return TIE_BREAKS[name] ?? { code: capitalize(name), title: capitalize(name) };
}

export function formatLabel({ format, doubleRoundRobin }: Tournament): string {
  return format === "round-robin" && doubleRoundRobin ? "Double round robin" : capitalize(format);
}

const LAST_ROUNDS = ["Final", "Semi-finals", "Quarter-finals"];

export function roundLabel({ format, rounds }: Tournament, round: number): string {
  if (format !== "knockout") return `Round ${round}`;
  return LAST_ROUNDS[rounds - round] ?? `Round of ${2 ** (rounds - round + 1)}`;
}

/** How far an entrant got in a knockout. */
export function progressLabel(tournament: Tournament, { roundReached }: Standing): string {
  return roundReached > tournament.rounds ? "Winner" : roundLabel(tournament, roundReached);
}

/** Where a tournament stands, in a word or three. */
export function stageLabel(tournament: Tournament): string {
  const { state, format, round, rounds } = tournament;
  if (state === TournamentState.OPEN) return "Open";
  if (state === TournamentState.CANCELLED) return "Cancelled";
  if (state === TournamentState.FINISHED) return "Finished";
  if (round === 0) return "Starting";
  return format === "knockout" ? roundLabel(tournament, round) : `Round ${round} of ${rounds}`;
}

/** "3", "½" or "2½". */
export function pointsLabel(points: number): string {
  return points % 1 === 0.5 ? `${Math.floor(points) || ""}½` : String(points);
}

/** What one side of a board scored, as result sheets write it: a forfeit is + or −. Empty until it is known. */
export function sideScore({ result, scores }: Board, side: number): string {
  const score = scores[side];
  if (score === undefined) return "";
  if (result === "played") return pointsLabel(score);
  return score > 0 ? "+" : "−";
}
