/** A game, as its start and its moves. */
export interface PracticeGame {
  gameType: string;
  /** Empty or absent for the standard start. */
  startPosition?: string;
  moves: readonly string[];
}

export interface PracticeMove {
  /** The canonical spelling: a cell, or UCI. */
  move: string;
  notation: string;
  /** The position after the move. */
  position: string;
  check: boolean;
  winningLine: string[];
}

export interface Description {
  gameType: string;
  sides: string[];
  position: string;
  turn: number;
  /** Empty once the game is over. */
  legalMoves: string[];
  history: PracticeMove[];
  result?: { scores: number[]; reason: string };
  claimableDraw?: string;
}

export interface SuggestRequest extends PracticeGame {
  /** A bot level, such as `medium`. */
  level: string;
  /** A whole number that tells equal moves apart. The default is random. */
  seed?: number;
}

export interface Suggestion {
  move: string;
  /** For the side to move; in chess, hundredths of a pawn. */
  evaluation: number;
}

export type Question = { describe: PracticeGame } | { suggest: SuggestRequest };

export interface Asked {
  id: number;
  question: Question;
}

export type Answered = { id: number; answer: Description | Suggestion } | { id: number; error: string };
