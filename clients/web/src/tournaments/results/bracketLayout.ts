import type { Board, Entrant } from "@turnhall/sdk";

/** One line of a match: an entrant, a winner still to be found, or nobody. */
export type Place = Entrant | "undecided" | "empty";

export interface Match {
  /** Absent until its round is paired. */
  board?: Board;
  places: [Place, Place];
}

/**
 * A knockout's matches, a column for each round from `from` to the final. The winners of boards 2n − 1 and 2n meet on
 * board n, and are put in that order, whoever moves first. They are shown there before their round is paired.
 */
export function bracketLayout(boards: Board[], from: number, rounds: number): Match[][] {
  const byNumber = new Map(boards.map((board) => [`${board.round} ${board.number}`, board]));
  const columns: Match[][] = [];
  for (let round = from; round <= rounds; round++) {
    const previous = columns.at(-1);
    columns.push(
      Array.from({ length: 2 ** (rounds - round) }, (_, index): Match => {
        const board = byNumber.get(`${round} ${index + 1}`);
        const [upper, lower] = [winnerOf(previous?.[2 * index]), winnerOf(previous?.[2 * index + 1])];
        if (!board) return { places: [upper, lower] };
        const [first = "empty", second = "empty"] = board.entrants;
        return { board, places: isSame(first, lower) ? [second, first] : [first, second] };
      }),
    );
  }
  return columns;
}

function winnerOf(match: Match | undefined): Place {
  const board = match?.board;
  if (!board?.result) return "undecided";
  return board.entrants.find(({ entrantId }) => entrantId === board.winnerEntrantId) ?? "empty";
}

function isSame(one: Place, other: Place): boolean {
  return typeof one === "object" && typeof other === "object" && one.entrantId === other.entrantId;
}
