// Everyone has a secret die, and in turn keeps it or rolls it again.

/** @typedef {{ dice: number[], turn: number, sides: number, lowWins: boolean }} State */
/** @typedef {{ die: (sides: number) => number }} Random */

export default {
  name: "high-die",
  title: "The high die",
  players: { min: 2, max: 4 },
  options: {
    type: "object",
    properties: {
      sides: { type: "integer", minimum: 2, maximum: 20, default: 6, description: "Of each die." },
      lowWins: { type: "boolean", default: false },
      cloth: { title: "Table", enum: ["green", "red"], default: "green" },
      motto: { type: "string", maxLength: 12, default: "" },
      stakes: { type: "array", items: { type: "integer" }, default: [1] },
    },
  },

  /** @param {{ players: number, options: Pick<State, "sides" | "lowWins">, random: Random }} table */
  setup({ players, options: { sides, lowWins }, random }) {
    console.log(`${players} dice with ${sides} sides`);
    return { dice: Array.from({ length: players }, () => random.die(sides)), turn: 0, sides, lowWins };
  },

  movers: (/** @type {State} */ { turn }) => [turn],
  legalMoves: () => ["keep", "roll"],

  /** @param {State} state @param {{ seat: number, move: string, random: Random }} turn */
  play(state, { seat, move, random }) {
    console.log(`seat ${seat} chose to ${move}`);
    if (move === "roll") state.dice[seat] = random.die(state.sides);
    state.turn += 1;
  },

  /** @param {State} state */
  outcome({ dice, turn, lowWins }) {
    if (turn < dice.length) return null;
    const best = lowWins ? Math.min(...dice) : Math.max(...dice);
    return { scores: dice.map((die) => (die === best ? 1 : 0)), reason: "dice-shown", points: dice };
  },

  /** @param {State} state @param {number | null} seat */
  view: ({ dice, turn, sides }, seat) => ({ die: seat === null ? null : dice[seat], turn, sides }),
  viewMove: (/** @type {State} */ _state, /** @type {{ move: string }} */ { move }) => (move === "keep" ? move : "?"),
};
