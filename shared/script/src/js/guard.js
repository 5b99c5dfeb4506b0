// Notices when a call changes one of the module's own variables, or tries to change anything that they hold.

const KEYWORDS = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let new null package private protected public return
  static super switch this throw true try typeof var void while with yield`.split(/\s+/),
);
const NAME = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;
const REFUSED_WRITE = /read-only|not extensible|not configurable|could not delete/;
const COLLECTIONS = [Map, Set, WeakMap, WeakSet];
/** A step must stay well within the time of a call, however large the script is. */
const VALUES_IN_A_STEP = 1000;

/** Made before the globals are frozen. */
export function createGuard() {
  let [isBroken, isProbing] = [false, false];
  /** @type {(() => boolean)[]} */
  const comparisons = [];
  /** @type {any[]} */
  const unfrozen = [];
  /** @type {Set<unknown> | undefined} */
  let seen;

  // The script may catch the error of a refused write, so it is noted as it is made.
  /** @type {(error: Error, frames: import("./types.js").Frame[]) => string} */
  const stackOf = (error, frames) => {
    if (isProbing) return "";
    isBroken ||= error instanceof TypeError && REFUSED_WRITE.test(error.message) && comparisons.length > 0;
    const place = (/** @type {import("./types.js").Frame} */ frame) =>
      `${frame.getFileName()}:${frame.getLineNumber()}:${frame.getColumnNumber()}`;
    return frames.map((frame) => `    at ${frame.getFunctionName() || "<anonymous>"} (${place(frame)})\n`).join("");
  };
  Object.assign(Error, { prepareStackTrace: stackOf });

  /** @param {any} value */
  const freeze = (value) => {
    // These cannot be frozen, or could then not be used.
    if (ArrayBuffer.isView(value) || value instanceof RegExp) return;
    if (value instanceof Map || value instanceof Set) value.forEach((item, key) => unfrozen.push(item, key));
    for (const key of Reflect.ownKeys(value)) {
      // A frozen prototype would forbid its instances a property of the same name.
      if (key !== "prototype") unfrozen.push(Reflect.getOwnPropertyDescriptor(value, key)?.value);
    }
    if (COLLECTIONS.some((kind) => value instanceof kind)) {
      for (const key of ["add", "set", "delete", "clear"].filter((key) => key in value)) {
        const change = value[key];
        /** @param {unknown[]} values */
        const noted = (...values) => ((isBroken = true), change.apply(value, values));
        Reflect.defineProperty(value, key, { value: noted });
      }
    }
    Object.freeze(value);
  };

  return {
    /**
     * Guards those of the words that name a variable of the module.
     * @param {import("./types.js").Evaluate} evaluate @param {string[]} words @param {unknown} game
     */
    watch(evaluate, words, game) {
      const probe = (/** @type {string} */ name) =>
        `try { this.values.push(${name}); ${name} = ${name}; this.assignable.push("${name}"); } catch {}`;
      const found = { values: [game], assignable: /** @type {string[]} */ ([]) };
      isProbing = true;
      evaluate(`(function () { ${words.filter(isName).map(probe).join("\n")} })`).call(found);
      isProbing = false;
      unfrozen.push(...found.values);
      // Only NaN differs from itself.
      const same = found.assignable.map((name, at) => `(${name} === this[${at}] || Object.is(${name}, this[${at}]))`);
      const values = evaluate(`[${found.assignable.join()}]`);
      comparisons.push(evaluate(`(function () { return ${[...same, true].join(" && ")}; })`).bind(values));
    },

    /** Freezes some of what the variables hold. Returns whether more is left. */
    freezeSome() {
      const builtIns = () => Object.getOwnPropertyNames(globalThis).map((name) => Reflect.get(globalThis, name));
      seen ??= new Set(builtIns().flatMap((value) => [value, value?.prototype]));
      for (let count = 0; count < VALUES_IN_A_STEP && unfrozen.length > 0; count++) {
        const value = unfrozen.pop();
        if (Object(value) !== value || seen.has(value)) continue;
        seen.add(value);
        freeze(value);
      }
      if (unfrozen.length === 0) seen.clear();
      return unfrozen.length > 0;
    },

    isBroken: () => isBroken || !comparisons.every((isSame) => isSame()),
  };
}

/** @param {string} word */
const isName = (word) => NAME.test(word) && !KEYWORDS.has(word);
