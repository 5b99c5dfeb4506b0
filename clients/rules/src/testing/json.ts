const MOST_DEPTH = 100;

/** The value as the server would store it. Throws, with the path, for what the server refuses. */
export function toJson(value: unknown, path: string): string {
  check(value, path, 0);
  return JSON.stringify(value);
}

function check(value: unknown, path: string, depth: number): void {
  if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return;
  if (typeof value !== "object") {
    throw new TypeError(`${path} is ${typeof value === "number" ? value : typeof value}, which is not JSON.`);
  }
  if (depth >= MOST_DEPTH) throw new TypeError(`${path} is nested over ${MOST_DEPTH} deep, or holds itself.`);
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) check(item, `${path}[${index}]`, depth + 1);
  } else if ([Object.prototype, null].includes(Object.getPrototypeOf(value) as object | null)) {
    for (const [key, item] of Object.entries(value)) if (item !== undefined) check(item, `${path}.${key}`, depth + 1);
  } else throw new TypeError(`${path} is a ${value.constructor.name}, which is not JSON.`);
}
