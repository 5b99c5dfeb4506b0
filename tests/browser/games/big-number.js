// An open game with 500 legal moves and no board.

/** @typedef {{ picks: number[], about: object }} State */

export default {
  name: "big-number",
  title: "Big number",
  players: { min: 2, max: 2 },
  setup: () => ({
    picks: [],
    about: {
      motto: "<b>Think big</b>",
      grid: [
        ["x", null],
        [null, "o"],
      ],
      teams: [{ ready: true }],
    },
  }),
  movers: (/** @type {State} */ { picks }) => [picks.length],
  legalMoves: () => Array.from({ length: 500 }, (_, index) => `pick ${index + 1}`),

  /** @param {State} state @param {{ move: string }} turn */
  play(state, { move }) {
    state.picks.push(Number(move.slice("pick ".length)));
  },

  /** @param {State} state */
  outcome: ({ picks }) =>
    picks.length < 2 ? null : { scores: picks.map((it) => (it === Math.max(...picks) ? 1 : 0)), reason: "bigger" },
};
