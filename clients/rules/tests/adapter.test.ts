import type { Game } from "boardgame.io";
import { beforeAll, describe, expect, test, vi } from "vitest";

import type { BoardgameSettings } from "../src/index.js";
import { Refusal, Table } from "../src/testing/table.js";
import { blindBids, casino, levy, nim } from "./games/features.js";
import { FORMS, require } from "./kit/forms.js";

beforeAll(() => {
  for (const level of ["error", "log"] as const) vi.spyOn(console, level).mockReturnValue();
});

describe.each(FORMS)("on boardgame.io $version", ({ library, inForm, load }) => {
  const SETTINGS: BoardgameSettings = {
    players: { min: 2, max: 3 },
    scores: ({ winner }: { winner: string }, { ctx }) => ctx.playOrder.map((id) => Number(id === winner)),
  };
  let fromBoardgameIO: Awaited<ReturnType<typeof load>>;
  beforeAll(async () => void (fromBoardgameIO = await load()));
  const adapt = (game: object, more?: Partial<BoardgameSettings>) =>
    fromBoardgameIO<unknown>(inForm(game), { ...SETTINGS, ...more });

  test("names come from the game unless they are given", () => {
    expect(adapt(nim())).toMatchObject({ name: "little-nim", title: "little_nim" });
    expect(adapt(blindBids()).name).toBe("blind-bids");
    expect(adapt(nim(), { name: "heap", title: "Heap" })).toMatchObject({ name: "heap", title: "Heap" });
  });

  test("gameover becomes scores", () => {
    const table = new Table(adapt(nim()), { players: 3 });
    table.play(0, "take( 9 )");
    expect(table.outcome).toEqual({ scores: [1, 0, 0], reason: "game-over" });
  });

  test("the definition is not written to", () => {
    const game = inForm(levy());
    const before = JSON.stringify(game);
    fromBoardgameIO(game, SETTINGS);
    expect(JSON.stringify(game)).toBe(before);
  });

  test.each([
    ["take 1", "Write a move as a call"],
    ["take(one)", "Write a move as a call"],
    ["take(1],[2)", "Write a move as a call"],
    ["take(10)", "not a valid move"],
    ["constructor()", "There is no move constructor"],
    ["undo()", "Undo and redo are not supported"],
    ["events.endTurn()", "not a valid move"],
    ["events.toString()", "cannot send the event"],
    ["events.pass()", "cannot send the event pass"],
    ['events.endGame({"winner":"0"})', "cannot send the event endGame"],
  ])("%s is refused", (move, why) => {
    const table = new Table(adapt({ ...nim(), events: { pass: false } }));
    expect(() => table.play(0, move)).toThrow(Refusal);
    expect(() => table.play(0, move)).toThrow(why);
  });

  test("players may end a game that says so", () => {
    const table = new Table(adapt({ ...nim(), events: { endGame: true } }));
    table.play(0, 'events.endGame({"winner":"1"})');
    expect(table.outcome?.scores).toEqual([0, 1]);
  });

  test("a seat in a stage with no moves waits", () => {
    const table = new Table(adapt(levy()), { players: 3 });
    table.play(0, "demand()");
    expect(table.movers).toEqual([1, 2]);
    expect(() => table.play(1, "demand()")).toThrow("The move demand is not open to you now.");
  });

  test("no view or move shows a secret", () => {
    const table = new Table(adapt(blindBids()), { seed: 5 });
    const cards = (value: unknown) => JSON.stringify(value).match(/1[01]\d/g) ?? [];
    expect(table.viewMove(0, 'lay({"slot":0})', 1)).toBe("?");
    table.play(0, 'lay({"slot":0})');
    expect([table.state, table.view(0), table.view(1), table.view(null)].map((seen) => cards(seen).length)).toEqual([
      12, 3, 3, 0,
    ]);
  });

  test("a game is open unless it has a playerView or redacts a move", () => {
    expect(adapt(nim()).view).toBeUndefined();
    const game: Game = { name: "whisper", moves: { whisper: { move: () => undefined, redact: true } } };
    expect(new Table(adapt(game)).viewMove(0, 'whisper("hello")', 1)).toBe("?");
  });

  test("the state has no seed, and the game's own decides nothing", () => {
    const [one, other] = [1, 2].map((seed) => new Table(adapt(casino()), { seed }).state);
    expect(Object.keys(one ?? {})).toEqual(["G", "ctx"]);
    expect(one).not.toEqual(other);
  });

  test("ai.enumerate gives canonical moves, in all its forms", () => {
    const enumerate = () => [
      { move: "take", args: [1, { b: 2, a: 1 }] },
      { move: "take", args: [1, { a: 1, b: 2 }] },
      { move: "halve" },
      { move: "ofAnotherPhase" },
      { event: "pass" },
      { type: "MAKE_MOVE", payload: { type: "take", args: 2 } },
    ];
    const game = { ...nim(), ai: { enumerate } };
    const table = new Table(adapt(game));
    expect(table.legalMoves(0)).toEqual(['take(1,{"a":1,"b":2})', "halve()", "events.pass()", "take(2)"]);
    expect(() => table.play(0, "take(3)")).toThrow(Refusal);
    expect(adapt(game, { enumerate: false }).legalMoves).toBeUndefined();
    expect(() => new Table(adapt({ ...game, ai: { enumerate: () => [] } })).legalMoves(0)).toThrow("enumerate: false");
  });

  test("options become setupData, and are validated", () => {
    const game: Game<object, Record<string, unknown>, { heap: number }> = {
      name: "heap",
      setup: (_, data) => ({ data }),
      validateSetupData: (data) => (data?.heap === 0 ? "too small" : undefined),
    };
    const rules = adapt(game, { options: { type: "object", properties: { heap: { default: 5 } } } });
    expect(new Table(rules).state.G).toEqual({ data: { heap: 5 } });
    expect(() => new Table(rules, { options: { heap: 0 } })).toThrow("too small");
    expect(new Table(adapt(game)).state.G).toEqual({});
  });

  test("an event from the wrong hook is a fault, with boardgame.io's explanation", () => {
    const turn: Game["turn"] = { maxMoves: 1, onEnd: ({ events }) => events.endTurn() };
    expect(() => new Table(adapt({ ...nim(), turn })).play(0, "take(1)")).toThrow("`endTurn` is disallowed in `onEnd`");
  });

  test("what is not supported is refused at once", () => {
    const { ProcessGameConfig } = require(`${library}/internal`) as { ProcessGameConfig: (game: object) => object };
    expect(() => adapt({ ...nim(), plugins: [{ name: "random" }] })).toThrow("all chance comes from Turnhall");
    expect(() => adapt({ ...nim(), plugins: [{ name: "chat", action: () => 0 }] })).toThrow("has an action");
    expect(() => fromBoardgameIO(ProcessGameConfig({ name: "done" }), SETTINGS)).toThrow("own definition");
    expect(() => adapt({})).toThrow("has no name");
    expect(() => adapt(nim(), { scores: undefined })).toThrow("needs `scores`");
  });
});
