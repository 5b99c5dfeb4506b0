import type { Played } from "../../table/match";

/** A game, as its moves from the standard start. */
export interface PracticeGame {
  gameType: string;
  moves: readonly string[];
}

export interface Description {
  gameType: string;
  sides: string[];
  position: string;
  turn: number;
  /** Empty once the game is over. */
  legalMoves: string[];
  history: Omit<Played, "seat">[];
  result?: { scores: number[]; reason: string };
  claimableDraw?: string;
}

export interface SuggestRequest extends PracticeGame {
  /** A bot level, such as `medium`. */
  level: string;
}

export interface Suggestion {
  move: string;
}

export type Question = { describe: PracticeGame } | { suggest: SuggestRequest };

export interface Asked {
  id: number;
  question: Question;
}

export type Answered = { id: number; answer: Description | Suggestion } | { id: number; error: string };
