// Everyone rolls a secret die. In turn, each keeps it or rolls it once more. The highest die wins.

/** @typedef {{ dice: number[], turn: number }} State The whole game, as plain JSON. Players never see it. */
/** @typedef {{ dice: (number | null)[], turn: number }} View What one player may know. */
/** @typedef {{ die(sides: number): number, below(n: number): number, shuffle<T>(items: T[]): T[] }} Random */

/** @param {State} state */
const isOver = (state) => state.turn === state.dice.length;

export default {
  name: "my-game",
  title: "My game",
  players: { min: 2, max: 4 },

  // The first state. `players` is the number of seats. Take all chance from `random`, so that games can be replayed.
  /** @type {(context: { players: number, random: Random }) => State} */
  setup: ({ players, random }) => ({ dice: Array.from({ length: players }, () => random.die(6)), turn: 0 }),

  // The seats that may move now. Seats count from 0.
  /** @param {State} state */
  movers: (state) => [state.turn],

  // A move is a string. The server refuses any that is not listed here.
  legalMoves: () => ["keep", "roll"],

  // Makes a move, by changing the state in place.
  /** @type {(state: State, context: { seat: number, move: string, random: Random }) => void} */
  play(state, { seat, move, random }) {
    if (move === "roll") state.dice[seat] = random.die(6);
    state.turn += 1;
  },

  // Null while the game goes on. Then a score from 0 to 1 for each seat.
  /** @param {State} state */
  outcome(state) {
    if (!isOver(state)) return null;
    const highest = Math.max(...state.dice);
    return { scores: state.dice.map((die) => (die === highest ? 1 : 0)), reason: "highest-die" };
  },

  // All that the server sends to a seat. A spectator's seat is null.
  /** @type {(state: State, seat: number | null) => View} */
  view: (state, seat) => ({
    dice: state.dice.map((die, owner) => (owner === seat || isOver(state) ? die : null)),
    turn: state.turn,
  }),

  // What the others see of a move. Return "?" to hide it.
  /** @type {(state: State, played: { move: string }) => string} */
  viewMove: (_state, { move }) => move,

  // Makes up a state that fits a view. Bots search these, so they never see the real dice.
  /** @type {(view: View, seat: number, random: Random) => State} */
  sample: (view, _seat, random) => ({ dice: view.dice.map((die) => die ?? random.die(6)), turn: view.turn }),
};
