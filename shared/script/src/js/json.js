// Writes states and views, and refuses whatever JSON would change without a word.

const { stringify } = JSON;
const { isArray } = Array;
const { getPrototypeOf, prototype: PLAIN } = Object;
const DEEPEST = 100;

/**
 * The path to the first part that is no JSON, and what that part is.
 * @param {any} value @param {number} depth @returns {[string, string] | undefined}
 */
function flaw(value, depth) {
  const type = typeof value;
  if (type === "string" || type === "boolean" || value === null) return;
  if (type === "number") return value - value === 0 ? undefined : ["", String(value)];
  if (type !== "object") return ["", type === "undefined" ? type : `a ${type}`];
  if (depth === DEEPEST) return ["", `circular, or over ${DEEPEST} levels deep`];
  if (isArray(value)) {
    // Only the usual ways to such a key are looked for, since listing an array's keys is slow.
    if ((-1) in value || (value.length === 0 && Object.keys(value).length > 0))
      return ["", "an array with a key that is no index"];
    for (let index = 0, { length } = value; index < length; index++) {
      const item = value[index];
      if (item === null || typeof item === "string" || (typeof item === "number" && item - item === 0)) continue;
      const found = flaw(item, depth + 1);
      if (found) return [`[${index}]${found[0]}`, found[1]];
    }
    return;
  }
  const prototype = getPrototypeOf(value);
  if (prototype !== PLAIN && prototype !== null) return ["", `a ${value.constructor?.name || "class instance"}`];
  for (const key in value) {
    const item = value[key];
    if (item === null || item === undefined || typeof item === "string") continue;
    if (typeof item === "number" && item - item === 0) continue;
    const found = flaw(item, depth + 1);
    if (found) return [`.${key}${found[0]}`, found[1]];
  }
}

/** @param {unknown} value @param {string} name @param {(message: string) => never} fail */
export function write(value, name, fail) {
  const found = flaw(value, 0);
  if (!found) return stringify(value);
  const path = found[0].length > 80 ? `${found[0].slice(0, 80)}…` : found[0];
  const cure = "Use only plain objects, arrays, strings, finite numbers, booleans and null.";
  return fail(`made \`${name}${path}\` ${found[1]}, which JSON cannot hold. ${cure}`);
}
