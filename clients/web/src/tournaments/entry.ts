import type { Board, Standing, Tournament } from "@turnhall/sdk";
import { useMyId } from "../api/session";
import { boardPages, LARGEST_PAGE, readPages, standingPages, useLive } from "./live";

export interface Entry {
  /** Absent for someone who has not entered. */
  standing?: Standing;
  /** In the latest round. */
  board?: Board;
}

/** The visitor's own part in a tournament. It is `undefined` while it has to be looked for in a large field. */
export function useMyEntry(tournament: Tournament): Entry | undefined {
  const playerId = useMyId();
  const { standings, boards, entrantCount, round } = tournament;
  const isWhole = standings.length >= entrantCount && boards.length < LARGEST_PAGE;
  const found = useLive(tournament, isWhole ? undefined : playerId, async (signal) => {
    const [standing] = (await readPages(standingPages(tournament, { playerId }), signal)).items;
    const [board] = (await readPages(boardPages(tournament, { playerId, round }), signal)).items;
    return { standing, board };
  });
  if (playerId && !isWhole) return found.data;
  const isMe = (it: { playerId: string }) => it.playerId === playerId;
  return { standing: standings.find(isMe), board: boards.find(({ entrants }) => entrants.some(isMe)) };
}

export function isKnockedOut({ format, round }: Tournament, { standing, board }: Entry): boolean {
  if (format !== "knockout" || round === 0) return false;
  return !board || (board.result !== "" && board.winnerEntrantId !== standing?.entrantId);
}
