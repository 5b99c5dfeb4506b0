import { afterEach, expect, test, vi } from "vitest";

import { applyGameEvent, create, durationFromMs, GameEventSchema, GameSchema, GameState } from "../src/index.js";
import { remainingMs, timestampMs, type Game, type Turnhall } from "../src/index.js";
import { given, practiceBoard, reader, site } from "./kit/index.js";

const { guest } = site();
const timeControl = { initial: durationFromMs(300_000), increment: durationFromMs(2000) };

afterEach(() => void vi.useRealTimers());

/** Follows a game. `check` takes a write, and compares the followed game with the server's own after it. */
async function follower(client: Turnhall, created: Promise<{ game?: Game }>) {
  const gameId = given((await created).game).id;
  const next = reader(client.followGame({ gameId }));
  const reads = vi.spyOn(client.games, "getGame");
  const kinds = new Set<string | undefined>();
  await next();
  const check = async (write: Promise<{ game?: Game }>) => {
    const { sequence } = given((await write).game);
    const { game, event } = await next((view) => view.game.sequence >= sequence);
    kinds.add(event?.kind.case);
    expect(reads, "the fold needed no help").not.toHaveBeenCalled();
    expect(game).toEqual((await client.games.getGame({ gameId })).game);
    reads.mockClear();
    return game;
  };
  return { gameId, check, kinds };
}

test("the fold keeps up with moves and offers, to the rematch", async () => {
  const [{ client }, other] = [await guest(), await guest()];
  const [white, black] = [client.games, other.client.games];
  const { gameId, check, kinds } = await follower(client, white.createGame({ gameType: "chess", timeControl }));
  const agree = async (kind: string, accept = true) => {
    const { offers } = await check(white.makeOffer({ gameId, kind }));
    return check(black.answerOffer({ gameId, offerId: offers[0]?.id, accept }));
  };
  await check(black.joinGame({ gameId }));
  for (const [index, move] of ["e4", "d5", "exd5", "Qxd5"].entries()) {
    await check((index % 2 ? black : white).makeMove({ gameId, moveNumber: index + 1, move }));
  }
  expect((await agree("takeback")).moves).toEqual(["e2e4", "d7d5"]);
  await agree("draw", false);
  await agree("pause");
  await agree("resume");
  await check(white.resign({ gameId }));
  expect((await agree("rematch")).rematchGameId).not.toBe("");
  expect(kinds).toEqual(new Set(["joined", "move", "offered", "accepted", "declined", "forfeit"]));
});

test("the fold keeps up with seats that are taken, left and given up", async () => {
  const [{ client }, second, third] = [await guest(), await guest(), await guest()];
  const { gameId, check, kinds } = await follower(client, client.games.createGame({ gameType: "mnk-7x7-4-3p" }));
  await check(second.client.games.joinGame({ gameId }));
  await check(second.client.games.leaveGame({ gameId }));
  for (const player of [second, third]) await check(player.client.games.joinGame({ gameId }));
  for (const [index, { games }] of [client, second.client, third.client].entries()) {
    await check(games.makeMove({ gameId, moveNumber: index + 1, move: `a${index + 1}` }));
  }
  for (const player of [second, third]) await check(player.client.games.resign({ gameId }));
  expect(kinds).toEqual(new Set(["joined", "left", "move", "forfeit"]));
});

test("the fold keeps up with undo, redo and a claim", async () => {
  const { client } = await guest();
  const seats = [{ playerId: "me" }, { playerId: "me" }];
  const { gameId, check, kinds } = await follower(client, client.games.createGame({ gameType: "chess", seats }));
  for (const [index, move] of "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8".split(" ").entries()) {
    await check(client.games.makeMove({ gameId, moveNumber: index + 1, move }));
  }
  await check(client.games.undo({ gameId, steps: 8 }));
  await check(client.games.redo({ gameId, steps: 8 }));
  await check(client.games.claimDraw({ gameId }));
  expect(kinds).toEqual(new Set(["move", "undone", "redone", "ended"]));
});

test("a replay from the first event makes the same game", async () => {
  const { client } = await guest();
  const gameId = await practiceBoard(client, "tic-tac-toe");
  for (const [index, move] of ["a1", "b1", "a2", "b2", "a3"].entries()) {
    await client.games.makeMove({ gameId, moveNumber: index + 1, move });
  }
  let game = create(GameSchema);
  for await (const { update } of client.games.watchGame({ gameId, afterSequence: 0 })) {
    if (update.case === "event") game = given(applyGameEvent(game, update.value));
    if (game.state === GameState.FINISHED) break;
  }
  expect(game).toEqual((await client.games.getGame({ gameId })).game);
});

test("a gap or an unknown kind asks for a read, and an old event changes nothing", () => {
  const game = create(GameSchema, { sequence: 4 });
  const kind = { case: "resumed", value: {} } as const;
  expect(applyGameEvent(game, create(GameEventSchema, { sequence: 5 }))).toBeUndefined();
  expect(applyGameEvent(game, create(GameEventSchema, { sequence: 6, kind }))).toBeUndefined();
  expect(applyGameEvent(game, create(GameEventSchema, { sequence: 4, kind }))).toBe(game);
});

test("legal moves come with each event when they are asked for", async () => {
  const { client } = await guest();
  const gameId = await practiceBoard(client, "tic-tac-toe");
  const next = reader(client.followGame({ gameId, includeLegalMoves: true }));
  expect((await next()).game.legalMoves).toHaveLength(9);
  const reads = vi.spyOn(client.games, "getGame");
  await client.games.makeMove({ gameId, moveNumber: 1, move: "b2" });
  expect((await next(({ event }) => event !== undefined)).game.legalMoves).toHaveLength(8);
  expect(reads).not.toHaveBeenCalled();
});

test("a move in a followed game gets no game back, but the sequence of its event", async () => {
  const { client } = await guest();
  const gameId = await practiceBoard(client, "tic-tac-toe");
  const next = reader(client.followGame({ gameId }));
  await next();
  const calls = vi.spyOn(client.games, "makeMove");
  const sequence = await client.playMove({ gameId, moveNumber: 1, move: "b2" });
  expect((await next(({ event }) => event !== undefined)).game).toMatchObject({ sequence, moves: ["b2"] });
  expect(calls).toHaveResolvedWith(expect.not.objectContaining({ game: expect.anything() as unknown }));
});

test("clocks run by the server's time, however wrong the local one is", async () => {
  const { client } = await guest();
  vi.setSystemTime(0);
  const seats = [{ playerId: "me" }, { playerId: "me" }];
  const created = await client.games.createGame({ gameType: "chess", seats, timeControl, firstMoveTimeout: {} });
  const { game, serverTime } = await client.games.getGame({ gameId: created.game?.id });
  expect(client.serverNow()).toBe(timestampMs(given(serverTime)));
  const start = timestampMs(given(game?.clock?.runningSince));
  const left = (seat: number, passed: number) => remainingMs(given(game), seat, start + passed);
  expect([left(0, -5), left(0, 1000), left(0, 999_999), left(1, 1000)]).toEqual([300_000, 299_000, 0, 300_000]);
});

test("four follow a deal of Hearts, pass at the same time, and see a bot take a seat over", async () => {
  const players = [await guest(), await guest(), await guest(), await guest()].map(({ client }) => client);
  const host = given(players[0]);
  const created = host.games.createGame({ gameType: "hearts", timeControl, firstMoveTimeout: durationFromMs(0) });
  const { gameId, check } = await follower(host, created);
  for (const player of players.slice(1)) await check(player.games.joinGame({ gameId }));

  const read = async (player: Turnhall) =>
    given((await player.games.getGame({ gameId, includeLegalMoves: true })).game);
  const dealt = await Promise.all(players.map(read));
  vi.mocked(host.games).getGame.mockClear();
  const { movers, clock } = given(dealt[0]);
  const later = timestampMs(given(clock?.runningSince)) + 1000;
  expect(movers.map((seat) => remainingMs(given(dealt[0]), seat, later))).toEqual(Array(4).fill(299_000));

  const passed = dealt.map(({ legalMoves }) => given(legalMoves[0]));
  await Promise.all(
    players.map((player, seat) => player.playMove({ gameId, moveNumber: 1, move: given(passed[seat]) })),
  );
  const { moves } = await check(given(players[1]).games.getGame({ gameId }));
  expect(moves.toSorted()).toEqual([passed[0], "?", "?", "?"].toSorted());

  const next = reader(host.followGame({ gameId }));
  await next();
  await given(players[2]).games.leaveGame({ gameId });
  const { game } = await next((view) => !view.game.movers.includes(2));
  expect([game.movers, game.seats[2]?.bot]).toEqual([[0, 1, 3], "medium"]);
});
