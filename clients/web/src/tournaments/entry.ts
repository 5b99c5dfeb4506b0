import { type Board, type Standing, type Tournament, TournamentState } from "@turnhall/sdk";
import { useMyId } from "../api/session";
import { boardPages, LARGEST_PAGE, readPages, standingPages, useLive } from "./live";

export interface Entry {
  /** Absent for someone who has not entered. */
  standing?: Standing;
  /** In the latest round. */
  board?: Board;
  /** By the organiser, before or after the start. */
  isRemoved: boolean;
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
  const isMe = (it: { playerId: string }) => it.playerId === playerId;
  const sent = { standing: standings.find(isMe), board: boards.find(({ entrants }) => entrants.some(isMe)) };
  const mine = playerId && !isWhole ? found.data : sent;
  return mine && { ...mine, isRemoved: mine.standing?.withdrawal === "removed" || tournament.removed.some(isMe) };
}

export function takesEntries({ state, lateEntry, round, rounds }: Tournament): boolean {
  return state === TournamentState.OPEN || (state === TournamentState.RUNNING && lateEntry && round < rounds);
}
