// Tic-tac-toe as a Turnhall script, with the built-in game's moves.
import { hasLine } from "./lines.js";

/** @typedef {{ board: (number | null)[], turn: number }} State */

const CELLS = ["a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"];

/** @type {import("@turnhall/rules").Game<State>} */
export default {
  name: "script-tic-tac-toe",
  players: { min: 2, max: 2 },
  setup: () => ({ board: Array(9).fill(null), turn: 0 }),
  movers: (state) => [state.turn],
  legalMoves: (state) => CELLS.filter((_, cell) => state.board[cell] === null),
  play(state, { seat, move }) {
    state.board[CELLS.indexOf(move)] = seat;
    state.turn = 1 - seat;
  },
  outcome({ board, turn }) {
    if (hasLine(board, 1 - turn)) return { scores: [turn, 1 - turn], reason: "line" };
    return board.includes(null) ? null : { scores: [0.5, 0.5], reason: "board-full" };
  },
};
