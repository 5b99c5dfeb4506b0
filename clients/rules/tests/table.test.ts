import { expect, test } from "vitest";

import type { Game } from "../src/index.js";
import { Refusal, Table } from "../src/testing/table.js";
import highCard, { type State } from "./games/high-card.js";

const withPlay = (play: Game<State>["play"]) => new Table({ ...highCard, legalMoves: undefined, play });

test("draws decide a shuffle as on the server", () => {
  // 1234 becomes 4231, 4231 and 2431.
  const table = new Table(highCard, { draws: [0, 2, 0] });
  expect(table.state).toEqual({ hands: [2, 4], deck: [3, 1], turn: 0 });
  table.play(0, " swap ", [0]);
  expect([table.view(0), table.view(null), table.movers]).toEqual([{ card: 3 }, { card: null }, [1]]);
  table.play(1, "keep");
  expect([table.outcome?.scores, table.movers, table.legalMoves(1)]).toEqual([[0, 1], [], []]);
  expect(() => table.play(0, "keep")).toThrow("The game is over.");
});

test("a choice of one draws nothing", () => {
  const table = new Table(highCard, { players: 3 });
  table.play(0, "swap", []);
  expect(table.movers).toEqual([1]);
});

test("draws must be just what the rules ask for", () => {
  expect(() => new Table(highCard, { draws: [0] })).toThrow("run out");
  expect(() => new Table(highCard, { draws: [0, 0, 0, 0] })).toThrow("1 of the draws unused");
  expect(() => new Table(highCard, { draws: [4] })).toThrow("below 4, and the next draw is 4");
  expect(() => new Table(highCard, { draws: [[5, 0]] })).toThrow("the next draw is [5,0]");
});

test("a seed gives one game, and seeds give every deal", () => {
  const deal = (seed: number) => JSON.stringify(new Table(highCard, { seed }).state);
  expect(deal(7)).toBe(deal(7));
  expect(new Set(Array.from({ length: 300 }, (_, seed) => deal(seed))).size).toBe(24);
});

test("options and seats are the game's defaults unless they are given", () => {
  expect(new Table(highCard, { players: 3, options: { cards: 10 } }).state.deck).toHaveLength(7);
  expect(() => new Table(highCard, { players: 4 })).toThrow("2 to 3");
});

test("the table checks the seat and the move before the rules see them", () => {
  expect(() => new Table(highCard).play(1, "keep")).toThrow(Refusal);
  expect(() => new Table(highCard).play(0, "fold")).toThrow("fold is not a legal move.");
  for (const move of [" ", "?", "é".repeat(2049)])
    expect(() => withPlay(() => undefined).play(0, move)).toThrow(Refusal);
});

test("a refusal changes neither the state nor the chance to come", () => {
  const play: Game<State>["play"] = (state, { move, random, refuse }) => {
    state.deck.push(random.below(1e9));
    if (move === "bad") refuse("Not that.");
  };
  const [one, other] = [withPlay(play), withPlay(play)];
  expect(() => one.play(0, "bad")).toThrow(new Refusal("Not that."));
  for (const table of [one, other]) table.play(0, "good");
  expect(one.state).toEqual(other.state);
});

test("each call gets its own copy of the state", () => {
  const table = new Table({ ...highCard, view: (state) => ({ card: state.deck.pop() ?? null }) });
  table.state = { deck: [8, 9], hands: [1, 2], turn: 0 };
  expect([table.view(0), table.view(1)]).toEqual([{ card: 9 }, { card: 9 }]);
});

test("others see a move as the rules say", () => {
  const seen = (game: typeof highCard) => [0, 1, null].map((viewer) => new Table(game).viewMove(0, "swap", viewer));
  expect(seen(highCard)).toEqual(["swap", "swap", "?"]);
  expect(seen({ ...highCard, viewMove: undefined })).toEqual(["swap", "?", "?"]);
  expect(seen({ ...highCard, view: undefined })).toEqual(["swap", "swap", "swap"]);
});

test.each([
  [[undefined], "state.extra[0] is undefined"],
  [Array(1), "state.extra[0] is undefined"],
  [{ score: NaN }, "state.extra.score is NaN"],
  [new Set(), "state.extra is a Set"],
  [() => 0, "state.extra is function"],
])("a state with %o is a fault", (extra, message) => {
  expect(() => withPlay((state) => void Object.assign(state, { extra })).play(0, "go")).toThrow(message);
});

test.each([
  [() => Math.random(), "no Math.random"],
  [() => Date.now(), "no clock"],
  [() => new Date(), "no clock"],
  [() => Promise.resolve(), "async"],
])("%s is a fault", (play: () => unknown, message) => {
  expect(() => withPlay(play).play(0, "go")).toThrow(message);
  expect(Date.now() + Math.random()).toBeGreaterThan(0);
});
