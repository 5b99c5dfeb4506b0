// boardgame.io's tic-tac-toe as a Turnhall script, for `turnhall-rules bundle`. A move is `mark(0)` to `mark(8)`.
import { fromBoardgameIO } from "@turnhall/rules";
import { game } from "./boardgame-game.js";

export default fromBoardgameIO(game, {
  name: "boardgame-tic-tac-toe",
  players: { min: 2, max: 2 },
  scores: ({ winner, draw }) => ["0", "1"].map((player) => (draw ? 0.5 : Number(player === winner))),
});
