export type { BoardUpdate, Bridge } from "./board.js";
export { fromBoardgameIO, type BoardgameSettings } from "./boardgame/adapter.js";
export type { BoardgameState } from "./boardgame/engine.js";
export type { Game, Outcome, Random } from "./game.js";
