// Liar's dice. Players bid on how many dice on the whole table show a face, until one calls the last bidder a liar.

/** @typedef {{ seat: number, count: number, face: number }} Bid */
/** @typedef {{ hands: number[][], turn: number, bid: Bid | null, called: boolean }} State */
/** @typedef {{ die(sides: number): number }} Random */

const WILD = 6;

// Every bid for up to 30 dice, from the lowest: 1x1, 1x2, … 1x6, 2x1, … 30x6.
const BIDS = Array.from({ length: 30 * 6 }, (_, i) => `${Math.floor(i / 6) + 1}x${(i % 6) + 1}`);

/** @type {(count: number, random: Random) => number[]} */
const roll = (count, random) => Array.from({ length: count }, () => random.die(6));

export default {
  name: "liars-dice",
  title: "Liar's dice",
  players: { min: 2, max: 6 },

  /** @type {(context: { players: number, options: { dice: number }, random: Random }) => State} */
  setup({ players, options, random }) {
    const hands = Array.from({ length: players }, () => roll(options.dice, random));
    return { hands, turn: 0, bid: null, called: false };
  },

  /** @param {State} state */
  movers: (state) => [state.turn],

  /** @param {State} state */
  legalMoves({ hands, bid }) {
    const bids = BIDS.slice(0, hands.length * hands[0].length * 6);
    if (!bid) return bids;
    const higher = bids.slice(bids.indexOf(`${bid.count}x${bid.face}`) + 1);
    return [...higher, "liar"];
  },

  /** @type {(state: State, context: { seat: number, move: string }) => void} */
  play(state, { seat, move }) {
    if (move === "liar") {
      state.called = true;
    } else {
      const [count, face] = move.split("x").map(Number);
      state.bid = { seat, count, face };
      state.turn = (seat + 1) % state.hands.length;
    }
  },

  /** @param {State} state */
  outcome({ hands, turn, bid, called }) {
    if (!called || !bid) return null;
    const matches = hands.flat().filter((die) => die === bid.face || die === WILD);
    const isTrue = matches.length >= bid.count;
    // Those who neither made the bid nor called it come between the winner and the loser.
    const scores = hands.map(() => 0.5);
    scores[bid.seat] = isTrue ? 1 : 0;
    scores[turn] = isTrue ? 0 : 1;
    return { scores, reason: isTrue ? "true-bid" : "caught-lying" };
  },

  /** @typedef {{ dice: number[], counts: number[], turn: number, bid: Bid | null, revealed: number[][] | null }} View */

  /** @type {(state: State, seat: number | null) => View} */
  view: ({ hands, turn, bid, called }, seat) => ({
    dice: seat === null ? [] : hands[seat],
    counts: hands.map((hand) => hand.length),
    turn,
    bid,
    revealed: called ? hands : null,
  }),

  /** @type {(state: State, played: { move: string }) => string} */
  viewMove: (_state, { move }) => move,

  /** @type {(view: View, seat: number, random: Random) => State} */
  sample: ({ dice, counts, turn, bid, revealed }, seat, random) => ({
    hands: revealed ?? counts.map((count, owner) => (owner === seat ? dice : roll(count, random))),
    turn,
    bid,
    called: revealed !== null,
  }),

  /** @param {State} state */
  timeoutMove: (state) => (state.bid ? "liar" : "1x1"),

  options: {
    type: "object",
    properties: {
      dice: { title: "Dice per player", type: "integer", minimum: 1, maximum: 5, default: 5 },
    },
    additionalProperties: false,
  },
};
