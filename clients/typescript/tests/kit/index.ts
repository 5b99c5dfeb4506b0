import { afterAll, beforeAll, onTestFinished } from "vitest";
import { WebSocket } from "ws";

import { TurnhallAdmin } from "../../src/admin/index.js";
import { Turnhall, type SessionStorage, type Store } from "../../src/index.js";
import { Proxy } from "./proxy.js";
import { Server } from "./server.js";

export const adminKey = "a-key-for-the-tests-of-the-typescript-sdk";

export class MemoryStorage extends Map<string, string> implements SessionStorage {
  getItem = (key: string) => this.get(key) ?? null;
  setItem = (key: string, value: string) => void this.set(key, value);
  removeItem = (key: string) => void this.delete(key);
}

/** Runs a server for the tests of one file. Each client reaches it through a proxy. */
export function site(...flags: string[]) {
  const server = new Server("--admin-key", adminKey, ...flags);
  beforeAll(() => server.start());
  afterAll(() => server.remove());

  /** A browser, whose tabs share their storage. */
  async function visitor() {
    const [proxy, storage] = [new Proxy(server), new MemoryStorage()];
    const url = await proxy.listen();
    onTestFinished(() => proxy.close());
    const newTab = (own: SessionStorage = storage) => {
      const client = new Turnhall({ url, storage: own, WebSocket });
      onTestFinished(() => client.close());
      return client;
    };
    return { client: newTab(), newTab, proxy, storage };
  }

  async function guest() {
    const browser = await visitor();
    const { player } = await browser.client.accounts.createGuest({});
    return { ...browser, id: given(player).id };
  }

  /** A game's own backend. */
  async function backend() {
    const proxy = new Proxy(server);
    const url = await proxy.listen();
    onTestFinished(() => proxy.close());
    return { admin: new TurnhallAdmin({ url, adminKey }), proxy, url };
  }

  /** A user whom that backend has signed in. */
  async function user(externalId: string) {
    const [{ admin }, browser] = [await backend(), await visitor()];
    const grant = await admin.players.createExternalSession({ externalId });
    await browser.client.signIn(grant);
    return { ...browser, id: given(grant.player).id };
  }

  return { server, visitor, guest, backend, user };
}

export function given<T>(value: T | undefined): T {
  if (value === undefined) throw new Error("A value is missing.");
  return value;
}

export async function practiceBoard(client: Turnhall, gameType = "gomoku"): Promise<string> {
  const { game } = await client.games.createGame({ gameType, seats: [{ playerId: "me" }, { playerId: "me" }] });
  return given(game).id;
}

/** Plays a game of tic-tac-toe to the first seat's win. */
export async function playOut(gameId: string, x: Turnhall, o: Turnhall): Promise<void> {
  for (const [index, move] of ["a1", "b1", "a2", "b2", "a3"].entries()) {
    await (index % 2 === 0 ? x : o).playMove({ gameId, moveNumber: index + 1, move });
  }
}

/** Gives the stream's next message that passes a test. */
export function reader<T>(stream: AsyncIterable<T>) {
  const messages = stream[Symbol.asyncIterator]();
  return async (wanted: (message: T) => boolean = () => true): Promise<T> => {
    for (;;) {
      const next = await messages.next();
      if (next.done) throw new Error("The stream ended.");
      if (wanted(next.value)) return next.value;
    }
  };
}

export async function until<T>(store: Store<T>, value: T): Promise<void> {
  while (store.get() !== value) await new Promise<void>((changed) => store.subscribe(changed));
}
