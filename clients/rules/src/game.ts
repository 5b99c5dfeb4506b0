/** A game's only source of chance. The server stores each draw, so there is no seed to leak. */
export interface Random {
  /** One of the numbers from 0 to `bound - 1`. */
  below(bound: number): number;
  /** One of the numbers from 1 to `sides`. */
  die(sides: number): number;
  /** A new array with the items in a random order. */
  shuffle<Item>(items: readonly Item[]): Item[];
}

/** How a game ended. */
export interface Outcome {
  /** For each seat, from 0 to 1. Higher is better. */
  scores: number[];
  /** In kebab-case, such as `last-die`. */
  reason: string;
  /** The game's own tally for each seat. Nothing rates it. */
  points?: number[];
}

/** A script's default export. `State` and `View` are plain JSON, and seats count from 0. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- so that `Game<State>` alone is enough to start with
export interface Game<State, View = any, Options = any> {
  /** In kebab-case, of at most 64 characters. */
  name: string;
  /** The default is the name. */
  title?: string;
  /** The range of seats, within 2 to 32. */
  players: { min: number; max: number };
  /** A JSON Schema, with a `default` for each property. */
  options?: object;

  /** The first state. `players` is the number of seats. */
  setup: (start: { players: number; options: Options; random: Random }) => State;
  /** The seats that may move. It is not asked once there is an outcome. */
  movers: (state: State) => readonly number[];
  /** Changes the state in place. `refuse` discards the changes, and tells the player why. */
  play: (state: State, turn: { seat: number; move: string; random: Random; refuse: (why: string) => never }) => void;
  /** Nothing, until the game is over. */
  outcome: (state: State) => Outcome | null | undefined;

  /** The server refuses any other move. Without this the game has no bots. */
  legalMoves?: (state: State, seat: number) => readonly string[];
  /** What a seat may know, or a spectator if `seat` is null. Without this everyone sees the state. */
  view?: (state: State, seat: number | null) => View;
  /** What others see of a move, given the state before it. Nothing, or `?`, hides it. */
  viewMove?: (state: State, turn: { seat: number; move: string }, viewer: number | null) => string | null | undefined;
  /** A random state that fits a view, for bots to search. */
  sample?: (view: View, seat: number, random: Random) => State;
  /** The move for a player who is out of time. Nothing is a forfeit. */
  timeoutMove?: (state: State, seat: number) => string | null | undefined;
}
