const moment = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

/** " until May 4, 2027, 3:20 PM", to follow other words. The minute is rounded up, so that the wait is over by then. */
export function until(end: Date | undefined): string {
  return end ? ` until ${moment.format(Math.ceil(end.getTime() / 60_000) * 60_000)}` : "";
}

/** What a muted or banned player is told. */
export function sanctionSentence(what: "muted" | "banned", reason: string, end: Date | undefined): string {
  return `You are ${what}${until(end)}.${reason && ` The reason: ${reason}`}`;
}
