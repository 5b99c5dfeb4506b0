// Tic-tac-toe for boardgame.io, which its own server and Turnhall both run.
import { hasLine } from "./lines.js";

// As in boardgame.io/core, which Node cannot import as a module.
const INVALID_MOVE = "INVALID_MOVE";

export const game = {
  name: "tic-tac-toe",
  setup: () => ({ board: Array(9).fill(null) }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    mark({ G, playerID }, cell) {
      if (G.board[cell] !== null) return INVALID_MOVE;
      G.board[cell] = playerID;
    },
  },
  endIf({ G, ctx }) {
    if (hasLine(G.board, ctx.currentPlayer)) return { winner: ctx.currentPlayer };
    if (!G.board.includes(null)) return { draw: true };
  },
};
