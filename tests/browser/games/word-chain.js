// Rules that cannot list their moves, and that have a fault.

/** @typedef {{ words: string[], players: number }} State */

export default {
  name: "word-chain",
  title: "Word chain",
  players: { min: 2, max: 3 },
  setup: (/** @type {{ players: number }} */ { players }) => ({ words: ["start"], players }),
  movers: (/** @type {State} */ { words, players }) => [(words.length - 1) % players],

  /** @param {State} state @param {{ move: string, refuse: (why: string) => never }} turn */
  play({ words }, { move, refuse }) {
    const letter = words.join("").slice(-1);
    if (!move.startsWith(letter)) refuse(`Begin with ${letter}.`);
    if (move === "trap") throw new Error("the secret trap");
    words.push(move);
  },

  outcome: () => null,
};
