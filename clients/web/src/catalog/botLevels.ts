/** The levels that every server has, weakest first. */
export const BOT_LEVELS = ["easy", "novice", "medium", "advanced", "hard"];

/** A level may also be a number. */
export const NUMBERS = { least: 400, most: 3000, step: 50, usual: 1200 };

export const isNumbered = (level: string) => /^\d+$/.test(level);
