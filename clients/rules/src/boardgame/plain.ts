/**
 * A copy with null for holes, for `undefined` in arrays and for numbers that are not finite. boardgame.io allows those,
 * and its clients and databases get null. Whatever else is no JSON stays, for the server to refuse by its path.
 */
export function plain(value: unknown): unknown {
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    const items = [];
    for (let index = 0; index < value.length; index++) items.push(plain(value[index]) ?? null);
    return items;
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  const copy: Record<string, unknown> = { ...value };
  for (const key in copy) copy[key] = plain(copy[key]);
  return copy;
}
