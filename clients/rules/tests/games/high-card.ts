import type { Game } from "@turnhall/rules";

export interface State {
  deck: number[];
  hands: number[];
  turn: number;
}

/** Each keeps their card or swaps it for one from the deck, and the highest wins. */
const game: Game<State, { card: number | null }, { cards: number }> = {
  name: "high-card",
  title: "High card",
  players: { min: 2, max: 3 },
  options: { type: "object", properties: { cards: { type: "integer", minimum: 4, maximum: 52, default: 4 } } },
  setup({ players, options, random }) {
    const deck = random.shuffle(Array.from({ length: options.cards }, (_, card) => card + 1));
    return { hands: deck.splice(0, players), deck, turn: 0 };
  },
  movers: (state) => [state.turn],
  legalMoves: () => ["keep", "swap"],
  play(state, { seat, move, random }) {
    state.turn++;
    if (move === "keep") return;
    state.deck.push(...state.hands.splice(seat, 1, ...state.deck.splice(random.die(state.deck.length) - 1, 1)));
  },
  outcome: ({ hands, turn }) =>
    turn < hands.length
      ? null
      : { scores: hands.map((card) => Number(card === Math.max(...hands))), reason: "high-card" },
  view: ({ hands }, seat) => ({ card: seat === null ? null : (hands[seat] ?? null) }),
  viewMove: (_state, { move }, viewer) => (viewer === null ? null : move),
};

export default game;
