import { isOutage, type TurnhallError } from "./error.js";
import { after, wait } from "./waiting.js";

const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 2000;

/** The jitter keeps clients that failed together from returning together. */
export function pauseMs(failures: number): number {
  return Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** failures) * (0.5 + Math.random() / 2);
}

/** When to try one call again, and when to give up. */
export class Backoff {
  /** Whether an earlier try broke off, and so may have taken effect. */
  metOutage = false;
  readonly #deadline: number;
  #failures = 0;

  constructor(limitMs = Infinity) {
    this.#deadline = Date.now() + limitMs;
  }

  /** Waits for the next try. Throws the error if trying again cannot help, or would begin past the limit. */
  async after(error: TurnhallError, signal: AbortSignal): Promise<void> {
    const pause = (error.retryAfterMs ?? 0) + pauseMs(this.#failures++);
    const mayPass = isOutage(error) || error.retryAfterMs !== undefined;
    if (!mayPass || Date.now() + pause > this.#deadline) throw error;
    this.metOutage ||= isOutage(error);
    await wait(signal, (done) => after(pause, () => done(undefined)));
  }
}
