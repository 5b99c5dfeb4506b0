export interface Trick {
  leader: number;
  /** The leader's first. */
  cards: string[];
  winner?: number;
}

/** A position of Hearts: what one seat knows, or a spectator. */
export interface Deal {
  seat: number | null;
  hand: string[];
  passed: string[];
  received: string[];
  handSizes: number[];
  /** Empty during the pass. */
  tricks: Trick[];
  points: number[];
}

export const SIDES = ["North", "East", "South", "West"];
export const PASS = 3;

/** `undefined` for another game, even a plugged-in one of the same name. */
export function parseDeal(gameType: string, position: string): Deal | undefined {
  return gameType === "hearts" && position.includes('"handSizes":') ? (JSON.parse(position) as Deal) : undefined;
}

export const sideAfter = (seat: number, steps: number) => SIDES[(seat + steps) % SIDES.length] ?? "";

/** The card that a seat has played to a trick. */
export function cardOf({ leader, cards }: Trick, seat: number): string | undefined {
  return cards[(seat - leader + SIDES.length) % SIDES.length];
}
