import { stored } from "../preferences/stored";
import { PracticeEngine } from "./engine";

/** The levels whose search is quick enough on any device. */
export const LEVELS = ["easy", "novice", "medium"];
export const HIGHEST_NUMBER = 2400;

export interface Practice {
  /** How many games came before this one. */
  round: number;
  gameType: string;
  level: string;
  /** The user's seat. Bots play the others. */
  seat: number | "all";
  moves: string[];
  /** The longer game that undoing has cut short, until a new move is made. */
  undone: string[];
  /** The reason for which the user has claimed a draw, if they have. */
  claimed: string;
}

const NO_MOVES = { moves: [], undone: [], claimed: "" } satisfies Partial<Practice>;

export const practice = stored<Practice>("practice", {
  round: 0,
  gameType: "chess",
  level: "novice",
  seat: 0,
  ...NO_MOVES,
});

export function startPractice(choice: Partial<Pick<Practice, "gameType" | "level" | "seat">>): void {
  practice.update({ ...choice, ...NO_MOVES, round: practice.get().round + 1 });
}

export const engine = new PracticeEngine();
