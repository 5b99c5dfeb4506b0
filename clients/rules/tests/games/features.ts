// A small game for each feature of boardgame.io, with moves to try, of which many are invalid at any time.
// Each is made anew for each use, since boardgame.io writes into a definition.

import { createRequire } from "node:module";

import type { Game } from "boardgame.io";
import type * as core from "boardgame.io/core";
import type * as plugins from "boardgame.io/plugins";
import type * as immer from "immer";

const require = createRequire(import.meta.url);
const { ActivePlayers, INVALID_MOVE, PlayerView, TurnOrder } = require("boardgame.io/core") as typeof core;
const { PluginPlayer } = require("boardgame.io/plugins") as typeof plugins;
const { current } = require("immer") as typeof immer;

export const nim = (): Game<{ heap: number; taken: number[] }> => ({
  name: "little_nim",
  setup: () => ({ heap: 9, taken: [] }),
  turn: { minMoves: 1, maxMoves: 2 },
  moves: {
    take({ G }, count: number) {
      G.taken.push(count);
      if (count > G.heap) return INVALID_MOVE;
      G.heap -= count;
      return undefined;
    },
    halve: ({ G }) => ({ ...G, heap: Math.floor(G.heap / 2) }),
    hum: { move: ({ G }) => void G.taken.push(0), noLimit: true },
  },
  endIf: ({ G, ctx }) => G.heap === 0 && { winner: ctx.currentPlayer },
});

export const market = (): Game<{ order: string[]; purse: number; story: string[] }> => ({
  name: "market",
  setup: ({ ctx }) => ({ order: ctx.playOrder.toReversed(), purse: 0, story: [] }),
  phases: {
    earn: {
      start: true,
      next: ({ G }) => (G.purse > 3 ? "spend" : "earn"),
      onBegin: ({ G }) => void G.story.push("dawn"),
      turn: { order: TurnOrder.ONCE, maxMoves: 1, onEnd: ({ G, ctx }) => void G.story.push(ctx.currentPlayer) },
      moves: { work: ({ G }, hours: number) => void (G.purse += hours) },
    },
    spend: {
      endIf: ({ G }) => G.purse === 0,
      onEnd: ({ G }) => void G.story.push("dusk"),
      turn: {
        order: TurnOrder.CUSTOM_FROM("order"),
        onBegin: ({ G, ctx }) => void G.story.push(`turn ${ctx.turn}`),
        onMove: ({ G, playerID }) => void G.story.push(`by ${playerID}`),
        endIf: ({ G }) => G.purse % 2 === 0,
      },
      moves: {
        buy({ G, events, log }) {
          log.setMetadata("bought");
          if (--G.purse === 3) events.endTurn({ next: "0" });
        },
      },
    },
  },
  moves: { close: ({ events }) => events.endGame({ closed: true }) },
  onEnd: ({ G }) => void G.story.push("closed"),
});

export const levy = (): Game<{ paid: string[] }> => ({
  name: "levy",
  setup: () => ({ paid: [] }),
  moves: {
    demand: ({ events }) => events.setActivePlayers({ currentPlayer: "wait", others: "pay" }),
    feast: ({ events }) => events.setActivePlayers({ all: "eat", minMoves: 1, maxMoves: 2, revert: true }),
  },
  turn: {
    stages: {
      wait: { moves: {} },
      pay: {
        next: "grumble",
        moves: {
          pay({ G, playerID, events }) {
            G.paid.push(playerID);
            events.endStage();
          },
        },
      },
      grumble: { moves: { grumble: ({ events }) => events.endTurn() } },
      eat: { moves: { eat: ({ G, playerID }) => void G.paid.push(`ate ${playerID}`) } },
    },
  },
  endIf: ({ G }) => G.paid.length >= 12 && { winner: G.paid.at(-1) },
});

interface Hands {
  secret: { deck: number[] };
  players: Record<string, { hand: (number | undefined)[]; laid?: number }>;
  rounds: number;
}

export const blindBids = (): Game<Hands> => ({
  name: "blindBids",
  setup({ ctx, random }) {
    const deck = random.Shuffle(Array.from({ length: 12 }, (_, card) => 100 + card));
    const players = Object.fromEntries(ctx.playOrder.map((id) => [id, { hand: deck.splice(0, 3) }]));
    return { secret: { deck }, players, rounds: 0 };
  },
  playerView: PlayerView.STRIP_SECRETS,
  turn: {
    activePlayers: ActivePlayers.ALL_ONCE,
    endIf: ({ ctx }) => !ctx.activePlayers,
    onEnd: ({ G }) => void (G.rounds += 1),
  },
  moves: {
    lay({ G, playerID }, { slot }: { slot: number }) {
      const player = G.players[playerID];
      if (!player?.hand[slot]) return INVALID_MOVE;
      player.laid = player.hand[slot];
      player.hand[slot] = undefined;
      return undefined;
    },
  },
  endIf: ({ G }) => G.rounds >= 3 && { winner: "1" },
});

export const casino = (): Game<{ rolls: unknown[] }> => ({
  name: "casino",
  seed: "ignored",
  setup: ({ random }) => ({ rolls: [random.Shuffle([]), random.Shuffle(["a"]), random.Shuffle(["a", "b", "c", "d"])] }),
  turn: { maxMoves: 1, onBegin: ({ G, random }) => void G.rolls.push(random.D20()) },
  moves: {
    dice: ({ G, random }) => void G.rolls.push([random.D4(), random.D6(3), random.D10(1), random.D12()]),
    odd: ({ G, random }) => void G.rolls.push([random.Die(), random.Die(37, 2), random.Number()]),
    // Rolls before it turns out to need Immer.
    copy: ({ G, random }) => void G.rolls.push([random.D20(), current(G).rolls.length, random.D20()]),
  },
  endIf: ({ G }) => G.rolls.length > 20,
});

interface Purses extends Record<string, unknown> {
  player: { get: () => { coins: number }; set: (purse: { coins: number }) => void };
}

export const purses = (): Game<{ spent: number }, Purses> => ({
  name: "purses",
  plugins: [
    PluginPlayer({
      setup: () => ({ coins: 20 }),
      playerView: (players, playerID) => Object.fromEntries(Object.entries(players).filter(([id]) => id === playerID)),
    }),
    { name: "no-thirteen", isInvalid: ({ G }: { G: { spent: number } }) => G.spent === 13 && "unlucky" },
  ],
  setup: () => ({ spent: 0 }),
  turn: { maxMoves: 1 },
  moves: {
    spend({ G, player }, coins: number) {
      player.set({ coins: player.get().coins - coins });
      G.spent += coins;
    },
    gamble: ({ G, random }) => void (G.spent += 20 * random.D4()),
  },
  endIf: ({ G }) => G.spent > 90,
});

export const FEATURES = [
  {
    feature: "move limits, invalid moves and events from players",
    make: nim,
    moves: ["take(1)", "take(3)", "take(10)", "halve()", "hum()", "events.endTurn()", 'events.pass({"next":"0"})'],
  },
  { feature: "phases, hooks and turn orders", make: market, moves: ["work(1)", "work(2)", "buy()", "close()"] },
  { feature: "stages", make: levy, moves: ["demand()", "feast()", "pay()", "grumble()", "eat()"] },
  { feature: "secrets and moves at once", make: blindBids, moves: [0, 1, 2].map((slot) => `lay({"slot":${slot}})`) },
  { feature: "chance", make: casino, moves: ["dice()", "odd()", "copy()"] },
  { feature: "plugins", make: purses, moves: ["spend(1)", "spend(4)", "gamble()"] },
];
