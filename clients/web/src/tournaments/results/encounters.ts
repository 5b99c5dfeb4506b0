import type { Board, Standing } from "@turnhall/sdk";

/** A board as one of its entrants sees it. */
export interface Encounter {
  board: Board;
  /** The entrant's index in `board.entrants`. */
  side: number;
  /** The opponent's row, from 1. A bye has none. */
  opponent: number | undefined;
}

export interface CrossRow {
  standing: Standing;
  /** In the order of the boards. */
  encounters: Encounter[];
}

/** Deals each board to its entrants. The rows keep the order of the standings. */
export function crossRows(standings: Standing[], boards: Board[]): CrossRow[] {
  const rows = standings.map((standing): CrossRow => ({ standing, encounters: [] }));
  const indexes = new Map(standings.map(({ entrantId }, index) => [entrantId, index]));
  for (const board of boards) {
    const seated = board.entrants.map(({ entrantId }) => indexes.get(entrantId));
    for (const [side, index] of seated.entries()) {
      const other = seated[1 - side];
      const opponent = other === undefined ? undefined : other + 1;
      if (index !== undefined) rows[index]?.encounters.push({ board, side, opponent });
    }
  }
  return rows;
}
