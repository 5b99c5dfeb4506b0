import { expect, test, vi } from "vitest";

import { TurnhallAdmin } from "../src/admin/index.js";
import type { SessionGrant, Turnhall } from "../src/index.js";
import { adminKey, given, reader, site, until, type MemoryStorage } from "./kit/index.js";

const { backend, guest, visitor } = site("--access-token-ttl", "1s");
const password = "correct horse";

const me = async (client: Turnhall) => given((await client.accounts.getPlayer({ playerId: "me" })).player);
const stored = (storage: MemoryStorage) => [...storage.values()].join();

test("two tabs outlive their tokens, as one session", async () => {
  const { client, newTab, storage, id } = await guest();
  const [tabs, session] = [[client, newTab()], client.session.get()];
  for (let round = 0; round < 2; round++) {
    const before = stored(storage);
    await vi.waitUntil(async () => {
      const players = await Promise.all([...tabs, ...tabs].map(me));
      expect(players.map((player) => player.id)).toEqual([id, id, id, id]);
      return stored(storage) !== before;
    }, 15_000);
  }
  expect(client.session.get()).toBe(session);
});

test("a session that a backend made over REST is kept and refreshed", async () => {
  const [{ client, newTab, storage }, { url }] = [await visitor(), await backend()];
  const request = { method: "POST", headers: { authorization: `Bearer ${adminKey}` }, body: '{"externalId": "u1"}' };
  const grant = (await (await fetch(`${url}/v1/admin/sessions`, request)).json()) as SessionGrant;
  await expect(client.signIn({ session: grant.session })).rejects.toThrow("signIn takes");
  await client.signIn(grant);
  expect(newTab().session.get()).toEqual({ playerId: grant.player?.id });
  await vi.waitUntil(async () => {
    expect((await me(client)).id).toBe(grant.player?.id);
    return !stored(storage).includes(given(grant.session).refreshToken);
  }, 15_000);
});

test("staff make admin calls with their own session, which is refreshed, for as long as they have the role", async () => {
  const [{ client, storage }, { admin }] = [await visitor(), await backend()];
  const playerId = given((await client.accounts.register({ name: "Mod", password })).player).id;
  const listStaff = () => new TurnhallAdmin({ staff: client }).moderation.listStaff({});
  await admin.moderation.setRole({ playerId, role: "moderator" });
  const first = stored(storage);
  await vi.waitUntil(async () => {
    expect((await listStaff()).players).toMatchObject([{ id: playerId }]);
    return stored(storage) !== first;
  }, 15_000);
  await admin.moderation.setRole({ playerId, role: "" });
  await expect(listStaff()).rejects.toHaveProperty("reason", "ADMIN_KEY_REQUIRED");
  expect(client.session.get()).toEqual({ playerId });
});

test("a refresh by hand begins a session, or goes on with the client's own", async () => {
  const [{ client, storage }, { admin }] = [await visitor(), await backend()];
  const grant = await admin.players.createExternalSession({ externalId: "u2" });
  const refresh = async ({ session }: SessionGrant) =>
    client.accounts.refreshSession({ refreshToken: session?.refreshToken });
  const first = await refresh(grant);
  const session = client.session.get();
  expect(session).toEqual({ playerId: grant.player?.id });
  const second = await refresh(first);
  expect(stored(storage)).toContain(given(second.session).refreshToken);
  expect(client.session.get()).toBe(session);

  const late = refresh(second);
  await client.signIn(await admin.players.createExternalSession({ externalId: "u3" }));
  await late;
  expect((await me(client)).id).not.toBe(grant.player?.id);
});

test("a refresh that is answered after a sign-out does not sign in again", async () => {
  const { client, proxy, storage } = await visitor();
  const { session } = await client.accounts.createGuest({});
  proxy.down();
  const late = client.accounts.refreshSession({ refreshToken: session?.refreshToken });
  storage.clear();
  proxy.up();
  await late;
  expect(client.session.get()).toBeUndefined();
});

test("a tab follows another's sign-in and sign-out, and then calls as nobody", async () => {
  vi.stubGlobal("window", new EventTarget());
  const { client, newTab } = await visitor();
  const other = newTab();
  const { player } = await client.accounts.createGuest({});
  window.dispatchEvent(new Event("storage"));
  expect(other.session.get()).toEqual({ playerId: player?.id });
  expect((await me(other)).id).toBe(player?.id);
  await client.accounts.logout({});
  for (const tab of [client, other]) {
    await expect(me(tab)).rejects.toHaveProperty("reason", "TOKEN_MISSING");
    expect(tab.session.get()).toBeUndefined();
  }
  vi.unstubAllGlobals();
});

test("a guest who registers stays signed in throughout, even if the reply is lost", async () => {
  const { client, proxy, id } = await guest();
  const seen: unknown[] = [];
  client.session.subscribe(() => seen.push(client.session.get()));
  await reader(client.games.watchLobby({}))();
  proxy.loseReply('"name":"Ada"');
  await client.accounts.register({ name: "Ada", password });
  expect(await me(client)).toMatchObject({ id, name: "Ada", guest: false });
  expect(seen).toEqual([{ playerId: id }]);
  await expect(client.accounts.login({ name: "Ada", password: "wrong" })).rejects.toHaveProperty(
    "code",
    "UNAUTHENTICATED",
  );
  expect((await me(client)).id).toBe(id);
});

test("a revoked session is dropped, and a public stream goes on without it", async () => {
  const [phone, laptop, host] = [await visitor(), await visitor(), await guest()];
  await phone.client.accounts.register({ name: "Grace", password });
  await laptop.client.accounts.login({ name: "Grace", password });
  const next = reader(laptop.client.games.watchLobby({}));
  await next();
  const room = next(({ update }) => update.case === "room");
  await phone.client.accounts.logout({ allDevices: true });
  await until(laptop.client.session, undefined);
  expect(laptop.storage.size).toBe(0);
  await reader(laptop.client.games.watchLobby({}))();
  const { game } = await host.client.games.createGame({ gameType: "chess" });
  expect((await room).update.value).toHaveProperty("id", game?.id);
});

test("signing out needs no connection, and revokes the session once there is one", async () => {
  const [{ client, proxy, storage }, copy] = [await guest(), await visitor()];
  await copy.client.accounts.createGuest({});
  copy.storage.set(given([...copy.storage.keys()][0]), stored(storage));
  proxy.down();
  const revoked = client.signOut();
  expect([client.session.get(), client.accessToken(), storage.size]).toEqual([undefined, undefined, 0]);
  proxy.up();
  const { player } = await client.accounts.createGuest({});
  await revoked;
  await vi.waitFor(() => expect(me(copy.client)).rejects.toHaveProperty("reason", "TOKEN_MISSING"), 15_000);
  expect((await me(client)).id).toBe(player?.id);
});

test("a deletion whose reply is lost succeeds", async () => {
  const { client, proxy } = await guest();
  proxy.loseReply('"body":{}');
  await client.accounts.deletePlayer({ playerId: "me" });
  expect(client.session.get()).toBeUndefined();
  expect(proxy.connections).toBeGreaterThan(1);
});

test("a write is never repeated as another player", async () => {
  const [{ client, proxy, storage }, other] = [await guest(), await guest()];
  proxy.down();
  const write = client.games.createGame({ gameType: "chess" });
  storage.set(given([...storage.keys()][0]), stored(other.storage));
  proxy.up();
  await expect(write).rejects.toHaveProperty("reason", "SESSION_CHANGED");
  expect((await client.games.listGames({ playerId: other.id })).games).toEqual([]);
});

test.each(["{", "null", '{"playerId": "a", "signIn": "b", "accessToken": "c", "refreshToken": "d"}'])(
  "a stored session of %s leaves the client signed out, and working",
  async (junk) => {
    const { newTab, storage } = await guest();
    storage.set(given([...storage.keys()][0]), junk);
    const client = newTab();
    expect((await client.games.listGameTypes({})).botLevels).toContain("easy");
    expect(client.session.get()).toBeUndefined();
  },
);

test("a banned guest is told why, and has their account again afterwards", async () => {
  const [{ admin }, { client, id, newTab }] = [await backend(), await guest()];
  await admin.players.banPlayer({ playerId: id, reason: "Insults" });
  const refusal = { reason: "PLAYER_BANNED", metadata: { cause: "Insults" } };
  await vi.waitFor(() => expect(me(client)).rejects.toMatchObject(refusal), { timeout: 10_000 });

  await admin.players.unbanPlayer({ playerId: id });
  expect((await me(newTab())).id).toBe(id);
});
