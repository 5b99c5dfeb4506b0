import { type Board, type Tournament, TournamentState } from "@turnhall/sdk";
import type { Entry } from "./entry";

const WAIT = "Stay on this site, and you will be taken to your game.";

/** What the state of a tournament means for the visitor. */
export function myNews(tournament: Tournament, { standing, board, isRemoved }: Entry): string {
  const { state, endTime, nextRoundTime, round, rounds } = tournament;
  const isOpen = state === TournamentState.OPEN;
  if (isRemoved) return "The organiser removed you from this tournament.";
  if (!standing) return isOpen ? "Join, and you are taken to your game as each round starts." : "";
  if (standing.withdrawal === "absent") return "You were withdrawn for missing your games.";
  if (state === TournamentState.FINISHED) return `You finished #${standing.rank}.`;
  if (endTime) return "";
  if (standing.withdrawal) return "You have withdrawn.";
  if (isOpen) return `You have joined. ${WAIT}`;
  if (standing.knockedOut) return "You are out.";
  if (board?.result === "") {
    return board.gameIds.length > 1
      ? `Your match is being replayed: game ${board.gameIds.length} is on.`
      : "Your game is on.";
  }
  const next = round < rounds ? WAIT : "The last games are still being played.";
  return board && !nextRoundTime ? `${whyIdle(board, standing.entrantId)} ${next}` : next;
}

/** Why an entrant has no game to play in this round, unless they have played it. */
function whyIdle({ result, winnerEntrantId }: Board, entrantId: string): string {
  if (result === "bye") return "You have a bye this round.";
  if (!result.endsWith("forfeit")) return "";
  return winnerEntrantId === entrantId ? "You win this round by forfeit." : "You forfeited this round.";
}
