// Tic-tac-toe on boardgame.io. Usage: node boardgame.js PORT [POSTGRES_URL]
import { createRequire } from "node:module";
import { hasLine } from "./lines.js";

// Its packages cannot be imported as modules.
const require = createRequire(import.meta.url);
const { INVALID_MOVE } = require("boardgame.io/core");
const { Origins, Server } = require("boardgame.io/server");
const { PostgresStore } = require("bgio-postgres");

const game = {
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

const [port, database] = process.argv.slice(2);
const db = database ? new PostgresStore(database, { logging: false }) : undefined;
const server = Server({ games: [game], origins: [Origins.LOCALHOST], db });
// Its own `run` listens on every address.
const listen = server.app.listen.bind(server.app);
server.app.listen = (port, ready) => listen(port, "127.0.0.1", ready);
await server.run(Number(port));
