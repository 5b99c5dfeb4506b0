import type { Outcome } from "./game.js";

/** The game as one viewer sees it. */
export interface BoardUpdate<View> {
  view: View;
  /** Null for a spectator. */
  seat: number | null;
  /** A name for each seat. */
  players: string[];
  movers: number[];
  /** The viewer's own. Empty when they cannot move, and in a game without `legalMoves`. */
  legalMoves: string[];
  /** The moves so far, with `?` for a hidden one. */
  moves: { seat: number; move: string }[];
  result: Outcome | null;
}

/** The global `turnhall` of a board's page. */
export interface Bridge<View> {
  /** Calls the listener at once if there is an update already, and after each change. */
  onUpdate(listener: (update: BoardUpdate<View>) => void): void;
  /** Rejects with an error whose message is the refusal. */
  move(move: string): Promise<void>;
}
