// Written for boardgame.io 0.49, and so with `(G, ctx)`. Its types are not those of the version that is installed.
// @ts-nocheck
import { INVALID_MOVE, PlayerView } from "boardgame.io/core";

const hands = (G) => Object.values(G.players);

export const SealedBids = {
  name: "SealedBids",
  setup: (ctx) => ({
    secret: ctx.random.Shuffle([1, 2, 3]),
    players: Object.fromEntries(ctx.playOrder.map((id) => [id, { cards: [1, 2, 3], bid: null }])),
    won: ctx.playOrder.map(() => 0),
  }),
  playerView: PlayerView.STRIP_SECRETS,
  turn: {
    activePlayers: { all: "bidding", minMoves: 1, maxMoves: 1 },
    endIf: (G) => hands(G).every(({ bid }) => bid),
    onEnd(G, ctx) {
      if (G.secret.length === 0) return;
      const bids = hands(G).map(({ bid }) => bid + ctx.random.Number());
      G.won[bids.indexOf(Math.max(...bids))] += G.secret.pop();
      for (const hand of hands(G)) hand.bid = null;
    },
    stages: {
      bidding: {
        moves: {
          bid(G, ctx, card) {
            const hand = G.players[ctx.playerID];
            if (!hand.cards.includes(card)) return INVALID_MOVE;
            hand.cards = hand.cards.filter((held) => held !== card);
            hand.bid = card;
          },
        },
      },
    },
  },
  endIf: (G) => G.secret.length === 0 && { won: [...G.won] },
  ai: { enumerate: (G, _ctx, playerID) => G.players[playerID].cards.map((card) => ({ move: "bid", args: [card] })) },
};
