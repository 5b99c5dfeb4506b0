/** The levels that every server has, weakest first. */
export const BOT_LEVELS = ["easy", "novice", "medium", "advanced", "hard"];

/** A level may also be a number, up to its game's top. Every game has those up to `lowestTop`. */
export const NUMBERS = { least: 400, lowestTop: 2400, step: 50, usual: 1200 };

export const isNumbered = (level: string) => /^\d+$/.test(level);

/** A level that was chosen for another game, lowered to this one's top. */
export const fitLevel = (level: string, top: number) =>
  isNumbered(level) ? String(Math.min(Number(level), top)) : level;
