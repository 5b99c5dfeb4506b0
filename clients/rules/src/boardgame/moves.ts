// The text of a move is the call that a boardgame.io client would make: `mark(4)` or `events.endTurn()`.

import type { Enumerated } from "./library.js";

export interface Call {
  isEvent: boolean;
  name: string;
  args: unknown[];
}

export function parseCall(text: string): Call | undefined {
  const open = text.indexOf("(");
  if (open < 1 || !text.endsWith(")")) return undefined;
  const isEvent = text.startsWith("events.");
  const name = text.slice(isEvent ? "events.".length : 0, open);
  try {
    return { isEvent, name, args: JSON.parse(`[${text.slice(open + 1, -1)}]`) as unknown[] };
  } catch {
    return undefined;
  }
}

/** Gives equal calls the same text: no spaces, and keys in order. */
export function formatCall({ isEvent, name, args }: Call): string {
  return `${isEvent ? "events." : ""}${name}(${JSON.stringify(args, withSortedKeys).slice(1, -1)})`;
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Reads any of the forms that `ai.enumerate` may give. */
export function enumeratedCall(item: Enumerated): Call {
  const call = (isEvent: boolean, name: string, args: unknown = []) => ({
    isEvent,
    name,
    args: Array.isArray(args) ? args : [args],
  });
  if ("payload" in item) return call(item.type === "GAME_EVENT", item.payload.type, item.payload.args);
  return "move" in item ? call(false, item.move, item.args) : call(true, item.event, item.args);
}
