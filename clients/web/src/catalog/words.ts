import { isNumbered } from "./botLevels";

/** An API name such as `fifty-moves`, as words that begin a sentence. */
export function capitalize(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("-", " ");
}

/** "1 move", "2 moves". */
export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

/** Bots of one level are told apart by a number, from 1. */
export function botName(level: string, number = 0): string {
  return `${isNumbered(level) ? `Level ${level}` : capitalize(level)} bot${number > 0 ? ` ${number}` : ""}`;
}

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** "30 seconds" or "2 hours". */
export function lengthLabel(seconds: number): string {
  const [unit, length] = UNITS.find(([, it]) => seconds >= it && seconds % it === 0) ?? ["second", 1];
  return count(seconds / length, unit);
}
