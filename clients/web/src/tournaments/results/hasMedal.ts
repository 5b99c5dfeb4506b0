import { type Standing, type Tournament, TournamentState } from "@turnhall/sdk";

const DISQUALIFIED = ["removed", "account-closed"];

/** The first three ranks have one, but not someone who never played a game or who was put out of the event. */
export function hasMedal({ state }: Tournament, { rank, gamesPlayed, withdrawal }: Standing): boolean {
  return state === TournamentState.FINISHED && rank <= 3 && gamesPlayed > 0 && !DISQUALIFIED.includes(withdrawal);
}
