import type { Random } from "../game.js";

const FRACTIONS = 2 ** 30;

/** boardgame.io's `random`, drawing from Turnhall's. */
export function createChance() {
  let source: Random;
  let drawn: number[];
  let used: number;

  const below = (bound: number) => (bound > 1 ? (drawn[used++] ??= source.below(bound)) : 0);
  const Die = (sides = 6, count?: number) =>
    count === undefined ? below(sides) + 1 : Array.from({ length: count }, () => below(sides) + 1);
  const dice = (sides: number) => (count?: number) => Die(sides, count);

  /** Not Turnhall's `shuffle`: the same numbers should give the order that they give in boardgame.io. */
  function Shuffle<Item>(items: Item[]): Item[] {
    const left = [...items];
    return Array.from({ length: left.length }, () => {
      const index = below(left.length);
      const item = left[index] as Item;
      left[index] = left.at(-1) as Item;
      left.pop();
      return item;
    });
  }

  return {
    api: {
      ...Object.fromEntries([4, 6, 8, 10, 12, 20].map((sides) => [`D${sides}`, dice(sides)])),
      Die,
      Number: () => below(FRACTIONS) / FRACTIONS,
      Shuffle,
      // The built-in plugin still asks for a state to store.
      _private: { getState: () => undefined },
    },
    /** Begins a call that may draw. */
    start(random: Random) {
      source = random;
      drawn = [];
      used = 0;
    },
    /** Gives the call's numbers again, so that a second try is no second roll. */
    rewind() {
      used = 0;
    },
  };
}
