import { Webhook } from "standardwebhooks";
import { afterEach, expect, test, vi } from "vitest";

import { TurnhallAdmin, verifyWebhook, type WatchEventsResponse } from "../src/admin/index.js";
import { TurnhallError } from "../src/index.js";
import { adminKey, given, playOut, reader, site } from "./kit/index.js";
import { receiver } from "./kit/receiver.js";

const { backend, server, user } = site();
const strict = site("--rate-limits", "bad-admin-key=1/1h");

afterEach(() => void vi.useRealTimers());

const between = (...ids: string[]) => ({ gameType: "tic-tac-toe", seats: ids.map((externalId) => ({ externalId })) });
const hasEvents = ({ events }: WatchEventsResponse) => events.length > 0;

test("a refusal has the server's reason, code, sentence and facts", async () => {
  const { admin, url } = await backend();
  const refusal = admin.players.createExternalSession({});
  await expect(refusal).rejects.toBeInstanceOf(TurnhallError);
  await expect(refusal).rejects.toMatchObject({
    reason: "INVALID_FIELD",
    code: "INVALID_ARGUMENT",
    metadata: { field: "externalId" },
  });
  await expect(admin.players.banPlayer({ playerId: "Zoë" })).rejects.toThrow("Zoë");
  await expect(admin.feed.listEvents({ pageSize: 0.5 })).rejects.toHaveProperty("reason", "MALFORMED_REQUEST");
  await expect(reader(admin.feed.watchEvents({ types: ["game.won"] }))()).rejects.toThrow("game.won");
  for (const key of ["", "two\nlines"]) expect(() => new TurnhallAdmin({ url, adminKey: key })).toThrow("`adminKey`");
});

test("a wrong key is refused, and a long rate limit is reported", async () => {
  const admin = new TurnhallAdmin({ url: (await strict.backend()).url, adminKey: `not-${adminKey}` });
  const find = () => admin.players.findPlayers({ query: "a" }).catch((error: unknown) => error);
  expect(await find()).toBeInstanceOf(TurnhallError);
  const refusal = (await find()) as TurnhallError;
  expect(refusal.reason).toBe("RATE_LIMITED");
  expect(refusal.retryAfterMs).toBeGreaterThan(3_000_000);
});

test("a write whose reply is lost happens once, and a call waits out an outage within its limits", async () => {
  const [{ admin, proxy }] = [await backend(), await user("a1"), await user("a2")];
  proxy.loseReply("tic-tac-toe");
  const { game } = await admin.games.startGame(between("a1", "a2"));
  expect(proxy.connections).toBeGreaterThan(1);
  proxy.down();
  const cancelling = new AbortController();
  const [patient, cancelled] = [admin.games.listAllGames({ externalId: "a1" }), admin.feed.listEvents({}, cancelling)];
  cancelling.abort();
  await expect(cancelled).rejects.toHaveProperty("reason", "CANCELLED");
  await expect(admin.feed.listEvents({}, { timeoutMs: 1000 })).rejects.toHaveProperty("reason", "UNAVAILABLE");
  proxy.up();
  expect((await patient).games.map(({ id }) => id)).toEqual([game?.id]);
});

test("the feed goes on from its cursor through an outage, a silence and a crash", async () => {
  const [{ admin, proxy }, other, ending] = [await backend(), await backend(), new AbortController()];
  const onInterrupted = vi.fn();
  const request = { after: "now", types: ["player.created"] };
  const next = reader(admin.feed.watchEvents(request, { signal: ending.signal, onInterrupted }));
  const create = (externalId: string) => other.admin.players.createExternalSession({ externalId });
  const created = async () => (await next(hasEvents)).events.map(({ data }) => data?.player?.externalId);
  await next();

  proxy.down();
  await create("b1");
  proxy.up();
  expect(await created()).toEqual(["b1"]);
  expect(onInterrupted.mock.calls).toEqual([[true], [false]]);

  proxy.mute();
  await create("b2");
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const afterSilence = created();
  await vi.advanceTimersByTimeAsync(0);
  vi.advanceTimersByTime(35_000);
  vi.useRealTimers();
  expect(await afterSilence).toEqual(["b2"]);

  await server.stop("SIGKILL");
  await server.start();
  await create("b3");
  expect(await created()).toEqual(["b3"]);

  const last = next(hasEvents);
  ending.abort();
  await expect(last).rejects.toThrow("The stream ended.");
});

test("a followed game has its new labels, and then its rating changes", async () => {
  const [{ admin }, x, o] = [await backend(), await user("c1"), await user("c2")];
  const started = await admin.games.startGame({ ...between("c1", "c2"), rated: true, metadata: { skin: "oak" } });
  const gameId = given(started.game).id;
  const next = reader(x.client.followGame({ gameId }));
  await next();
  await admin.games.labelGame({ gameId, metadata: { skin: "" }, trustedMetadata: { stake: "5" } });
  const { game } = await next(({ event }) => event?.kind.case === "labelled");
  expect([game.metadata, game.trustedMetadata]).toEqual([{}, { stake: "5" }]);

  await playOut(gameId, x.client, o.client);
  for (const read of [next, reader(o.client.followGame({ gameId }))]) {
    expect((await read((view) => view.ratingChanges !== undefined)).ratingChanges).toMatchObject([
      { seat: 0, playerId: x.id, ratingBefore: 1500, ratingAfter: 1520 },
      { seat: 1, playerId: o.id, ratingBefore: 1500, ratingAfter: 1480 },
    ]);
  }
});

test("the official library verifies a delivery, and so does the SDK unless it was changed", async () => {
  const [{ admin }, { url, acceptance }] = [await backend(), await receiver()];
  const { secret, webhook } = await admin.feed.createWebhook({ url, types: ["player.created"] });
  await admin.players.createExternalSession({ externalId: "d1", name: "Zoë" });
  const { body, headers } = await acceptance(1, '"d1"');
  await admin.feed.deleteWebhook({ webhookId: webhook?.id });

  expect(new Webhook(secret).verify(body, headers)).toMatchObject({
    id: headers["webhook-id"],
    type: "player.created",
    data: { player: { externalId: "d1", name: "Zoë" } },
  });
  const { events } = await admin.feed.listEvents({});
  expect(events).toContainEqual(verifyWebhook(secret, body, headers));
  expect(events).toContainEqual(verifyWebhook(secret, Buffer.from(body), new Headers(headers)));

  const untrusted = expect.objectContaining({ reason: "INVALID_SIGNATURE" }) as Error;
  expect(() => verifyWebhook(secret, body.replace("d1", "d2"), headers)).toThrow(untrusted);
  expect(() => verifyWebhook(secret, body, {})).toThrow(untrusted);
  expect(() => verifyWebhook(secret, JSON.parse(body) as string, headers)).toThrow("not the parsed JSON");
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 600_000 });
  expect(() => verifyWebhook(secret, body, headers)).toThrow(untrusted);
});
