// What a script finds around it: no clock and no chance, a console, and nothing that it could keep state in.

/** @param {string} what @param {string} cure */
const forbid = (what, cure) => () => {
  throw new TypeError(`${what} cannot be used, since only the state and stored chance may decide a game. ${cure}`);
};

/** @param {unknown} value @returns {unknown} */
function clone(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(clone);
  if (ArrayBuffer.isView(value)) return /** @type {Uint8Array} */ (value).slice();
  if (value instanceof Date) return new Date(value);
  if (value instanceof Set) return new Set([...value].map(clone));
  if (value instanceof Map) return new Map([...value].map(([key, item]) => [clone(key), clone(item)]));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, clone(item)]));
}

/** @param {unknown} value @param {boolean} quotesText */
export function printed(value, quotesText) {
  if (typeof value === "string" && quotesText) return JSON.stringify(value);
  if (typeof value !== "object" || value instanceof Error) return String(value);
  try {
    return JSON.stringify(value, (_, item) => (item instanceof Map || item instanceof Set ? [...item] : item));
  } catch {
    return Object.prototype.toString.call(value);
  }
}

/** @param {import("./types.js").Host} host */
export function prepareGlobals(host) {
  const clock = forbid("The clock", "Count turns in the state, and give the game a time control.");
  Math.random = forbid("Math.random", "Use the `random` that `setup` and `play` are given.");
  Date.now = clock;
  Date.prototype.constructor = new Proxy(Date, {
    apply: clock,
    construct: (date, parts, target) => (parts.length > 0 ? Reflect.construct(date, parts, target) : clock()),
  });
  /** @param {unknown[]} values */
  const log = (...values) =>
    void (host.isListening() && host.print(values.map((value) => printed(value, false)).join(" ")));
  const levels = ["log", "info", "warn", "error", "debug", "trace", "table", "dir"];
  Object.assign(globalThis, {
    Date: Date.prototype.constructor,
    performance: { now: clock },
    console: Object.fromEntries(levels.map((level) => [level, log])),
    structuredClone: clone,
  });
}

/** Called once the script has loaded, so that its libraries can still add polyfills. */
export function freezeGlobals() {
  // Or `words[move] = 1` would fail for the move "constructor".
  for (const [key, { value, writable }] of Object.entries(Object.getOwnPropertyDescriptors(Object.prototype))) {
    if (!writable) continue;
    Object.defineProperty(Object.prototype, key, {
      get: () => value,
      set(own) {
        Object.defineProperty(this, key, { value: own, writable, enumerable: true, configurable: true });
      },
    });
  }
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    const value = Reflect.get(globalThis, name);
    if (Object(value) !== value || ArrayBuffer.isView(value)) continue;
    Object.freeze(value);
    // A frozen prototype would forbid `error.name = …` on the objects that inherit from it.
    const isOverridden = value === Function || value === Error || value.prototype instanceof Error;
    (isOverridden ? Object.seal : Object.freeze)(value.prototype);
  }
}
