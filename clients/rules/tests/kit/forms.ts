import { createRequire } from "node:module";

import { vi } from "vitest";

export const require = createRequire(import.meta.url);

type Callback = (...args: unknown[]) => unknown;

/** The same game with `(G, ctx)` in place of `({ G, ctx })`. */
function to049(value: unknown, key = ""): unknown {
  if (["plugins", "ai", "validateSetupData"].includes(key) || Array.isArray(value)) return value;
  if (typeof value === "function") {
    const call = value as Callback;
    if (key === "setup") return (ctx: object, data: unknown) => call({ ...ctx, ctx }, data);
    if (key === "playerView") return (G: unknown, ctx: object, playerID: unknown) => call({ G, ctx, playerID });
    return (G: unknown, ctx: object, ...args: unknown[]) => call({ ...ctx, G, ctx }, ...args);
  }
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, to049(part, name)]));
}

/** The adapter, as it is for an author who has installed this package. */
async function adapterOn(library: string) {
  vi.resetModules();
  vi.doMock("boardgame.io/dist/cjs/internal.js", () => require(`${library}/internal`) as object);
  return (await import("../../src/index.js")).fromBoardgameIO;
}

export const FORMS = [
  { version: "0.49", library: "boardgame.io-0.49", inForm: (game: object) => to049(game) as object },
  { version: "0.50", library: "boardgame.io", inForm: (game: object) => game },
].map((form) => ({ ...form, load: () => adapterOn(form.library) }));
