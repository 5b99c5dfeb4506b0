import { setImmediate } from "node:timers/promises";
import { expect, test, vi } from "vitest";

import type { SessionStorage, Turnhall } from "../src/index.js";
import { given, MemoryStorage, reader, site } from "./kit/index.js";

const { backend, visitor } = site("--access-token-ttl", "1s");

const myId = async (client: Turnhall) => given((await client.accounts.getPlayer({ playerId: "me" })).player).id;

/** Answers later, as a phone's storage does. A write takes longest, so that a removal could overtake it. */
function slow(memory: MemoryStorage): SessionStorage {
  async function later<T>(turns: number, act: () => T) {
    while (turns-- > 0) await setImmediate();
    return act();
  }
  return {
    getItem: (key) => later(2, () => memory.getItem(key)),
    setItem: (key, value) => later(20, () => memory.setItem(key, value)),
    removeItem: (key) => later(1, () => memory.removeItem(key)),
  };
}

test("a session in an asynchronous storage is there after a restart, even for the first call and stream", async () => {
  const [{ newTab }, memory] = [await visitor(), new MemoryStorage()];
  const { player } = await newTab(slow(memory)).accounts.createGuest({});
  expect(memory.size).toBe(1);
  const restarted = newTab(slow(memory));
  const first = [
    restarted.games.createGame({ gameType: "chess" }),
    reader(restarted.accounts.watchNotifications({ includeChanges: true }))(),
  ] as const;
  await restarted.ready;
  expect(restarted.session.get()).toEqual({ playerId: player?.id });
  const [{ game }] = await Promise.all(first);
  expect(game?.seats.map((seat) => seat.playerId)).toContain(player?.id);
});

test("a client looks into an asynchronous storage before it refreshes, in case another has changed it", async () => {
  const [{ newTab }, memory] = [await visitor(), new MemoryStorage()];
  const busy = newTab(slow(memory));
  const { player } = await busy.accounts.createGuest({});
  const idle = newTab(slow(memory));
  await idle.ready;
  const stale = idle.accessToken();
  await vi.waitUntil(async () => (await myId(busy)) && ![...memory.values()].join().includes(given(stale)), 15_000);
  await busy.accounts.createGuest({});
  expect(await myId(idle)).toBe(busy.session.get()?.playerId);
  expect(idle.session.get()?.playerId).not.toBe(player?.id);
});

test("a sign-out is not undone by the slower write of the sign-in before it", async () => {
  const [{ newTab }, { admin }, memory] = [await visitor(), await backend(), new MemoryStorage()];
  const grant = await admin.players.createExternalSession({ externalId: "u1" });
  const client = newTab(slow(memory));
  await Promise.all([client.signIn(grant), client.signOut()]);
  expect([client.session.get(), memory.size]).toEqual([undefined, 0]);
});

test("a storage that fails, or keeps nothing, costs only the next start's session", async () => {
  const { newTab } = await visitor();
  const fail = () => Promise.reject(new Error("Locked."));
  const broken = newTab({ getItem: fail, setItem: fail, removeItem: fail });
  await expect(broken.ready).rejects.toThrow("Locked.");
  const empty = () => null;
  for (const client of [broken, newTab({ getItem: empty, setItem: empty, removeItem: empty })]) {
    const { player, session } = await client.accounts.createGuest({});
    await vi.waitUntil(async () => {
      expect(await myId(client)).toBe(player?.id);
      return client.accessToken() !== session?.accessToken;
    }, 15_000);
  }
});
