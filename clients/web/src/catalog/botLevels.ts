/** The levels that every server has, weakest first. */
export const BOT_LEVELS = ["easy", "novice", "medium", "advanced", "hard"];
