import { getEventListeners } from "node:events";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";

import { Turnhall, TurnhallError } from "../src/index.js";
import { given, practiceBoard, reader, site, until } from "./kit/index.js";

const { backend, guest, visitor } = site("--rate-limits", "chat=1/1s,import=1/1h");

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("a refusal has the server's reason, code, sentence and facts", async () => {
  const { client, proxy } = await guest();
  const gameId = await practiceBoard(client, "chess");
  const refusal = client.games.makeMove({ gameId, moveNumber: 1, move: "e2e5" });
  await expect(refusal).rejects.toBeInstanceOf(TurnhallError);
  await expect(refusal).rejects.toMatchObject({ reason: "ILLEGAL_MOVE", code: "INVALID_ARGUMENT" });
  await expect(refusal).rejects.toThrow(/e5/);
  await expect(client.games.sendChatMessage({ gameId })).rejects.toMatchObject({ metadata: { field: "text" } });
  await expect(client.games.undo({ gameId, steps: 0.5 })).rejects.toHaveProperty("reason", "MALFORMED_REQUEST");
  expect(proxy.connections).toBe(1);
});

test("a write whose reply is lost happens once, and one request can make two writes", async () => {
  const { client, proxy } = await guest();
  const request = { gameType: "chess" };
  proxy.loseReply('"gameType"');
  await client.games.createGame(request);
  expect(proxy.connections).toBe(2);
  expect((await client.games.listGames({ playerId: "me" })).games).toHaveLength(1);
  await client.games.createGame(request);
  expect((await client.games.listGames({ playerId: "me" })).games).toHaveLength(2);
});

test("a player finds a bot-only game of theirs, and stops it", async () => {
  const { client } = await guest();
  await client.games.createGame({ gameType: "chess", seats: [{ bot: "hard" }, { bot: "hard" }] });
  const { games } = await client.games.listGames({ botOnly: true });
  const stopped = await Promise.all(games.map(({ id }) => client.games.leaveGame({ gameId: id })));
  expect(stopped.map(({ game }) => game?.result?.reason)).toEqual(["aborted"]);
});

test("a call waits out an outage, within its limit and unless it is cancelled", async () => {
  const { client, proxy } = await visitor();
  expect(client.connection.get()).toBe("connecting");
  await until(client.connection, "online");
  proxy.down();
  await until(client.connection, "offline");
  const cancelling = new AbortController();
  const [patient, cancelled] = [client.games.listGameTypes({}), client.games.listGames({}, cancelling)];
  cancelling.abort();
  await expect(cancelled).rejects.toHaveProperty("reason", "CANCELLED");
  await expect(client.games.listGames({}, { timeoutMs: 20 })).rejects.toHaveProperty("reason", "UNAVAILABLE");
  proxy.up();
  expect((await patient).botLevels).toContain("hard");
  client.close();
  await expect(client.games.listGames({})).rejects.toHaveProperty("reason", "CANCELLED");
});

test("a short rate limit is waited out, and a long one is reported", async () => {
  const { client } = await guest();
  const gameId = await practiceBoard(client);
  await Promise.all(["one", "two"].map((text) => client.games.sendChatMessage({ gameId, text })));
  expect((await client.games.listChatMessages({ gameId })).messages).toHaveLength(2);
  await client.games.importGames({ file: { case: "text", value: "1. e4 *" } });
  const refusal = await client.games.importGames({ file: { case: "text", value: "1. d4 *" } }).catch((e: unknown) => e);
  expect(refusal).toHaveProperty("reason", "RATE_LIMITED");
  expect((refusal as TurnhallError).retryAfterMs).toBeGreaterThan(3_000_000);
});

test("a connection that has silently died is replaced, and the move on it is played", async () => {
  const { client, proxy } = await guest();
  const gameId = await practiceBoard(client);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  proxy.mute();
  const move = client.games.makeMove({ gameId, moveNumber: 1, move: "h8" });
  await vi.advanceTimersByTimeAsync(10_000);
  expect(client.connection.get()).toBe("offline");
  await vi.advanceTimersByTimeAsync(100);
  expect(given((await move).game).moves).toEqual(["h8"]);
});

test("the browser's word on the network is acted on without a pause", async () => {
  vi.stubGlobal("window", new EventTarget());
  const { client } = await guest();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  window.dispatchEvent(new Event("offline"));
  expect(client.connection.get()).toBe("offline");
  window.dispatchEvent(new Event("online"));
  await until(client.connection, "online");
});

test("many calls and streams can share a client and a signal, without a warning or a leak", async () => {
  const warn = vi.fn();
  process.on("warning", warn);
  onTestFinished(() => void process.off("warning", warn));
  const [{ client }, { admin }, ending] = [await guest(), await backend(), new AbortController()];
  const twenty = <T>(make: () => T) => Array.from({ length: 20 }, make);
  await Promise.all(
    twenty(() => [client.games.listGames({}, ending), admin.players.findPlayers({ query: "a" }, ending)]).flat(),
  );
  expect(getEventListeners(ending.signal, "abort")).toEqual([]);
  const streams = twenty(() => reader(client.games.watchLobby({}, ending)));
  await Promise.all(streams.map((next) => next()));
  ending.abort();
  for (const next of streams) await expect(next(() => false)).rejects.toThrow("The stream ended.");
  expect(warn).not.toHaveBeenCalled();
});

test("an address that is none is refused by name", () => {
  expect(() => new Turnhall({ url: "chess", WebSocket })).toThrow('"chess" is not a server\'s address');
});
