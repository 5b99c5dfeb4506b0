// Tic-tac-toe on boardgame.io. Usage: node boardgame.js PORT [POSTGRES_URL]
import { createRequire } from "node:module";
import { game } from "./boardgame-game.js";

// Its packages cannot be imported as modules.
const require = createRequire(import.meta.url);
const { Origins, Server } = require("boardgame.io/server");
const { PostgresStore } = require("bgio-postgres");

const [port, database] = process.argv.slice(2);
const db = database ? new PostgresStore(database, { logging: false }) : undefined;
const server = Server({ games: [game], origins: [Origins.LOCALHOST], db });
// Its own `run` listens on every address.
const listen = server.app.listen.bind(server.app);
server.app.listen = (port, ready) => listen(port, "127.0.0.1", ready);
await server.run(Number(port));
