import type { JsonObject } from "@bufbuild/protobuf";

import { unreachable, type TurnhallError } from "./error.js";
import type { Reply } from "./link.js";
import { after, wait } from "./waiting.js";

/** Three heartbeats have been missed by then. */
export const LONGEST_SILENCE_MS = 35_000;
/** A reader that is further behind catches up from its cursor, so that it cannot fill the memory. */
const MOST_UNREAD = 1000;

/** What one opening of a stream has received and not yet read. */
export class Inbox {
  readonly #unread: JsonObject[] = [];
  readonly #cancel: () => void;
  #end: TurnhallError | undefined;
  #wake: (() => void) | undefined;

  constructor(open: (listener: (reply: Reply) => void) => () => void) {
    this.#cancel = open(({ body, error, end }) => {
      if (body) this.#unread.push(body);
      if (end) this.#end = error ?? unreachable();
      if (this.#unread.length >= MOST_UNREAD) this.#hangUp();
      this.#wake?.();
    });
  }

  /** The next message, or why there is none. */
  async next(signal: AbortSignal): Promise<{ body: JsonObject } | { error: TurnhallError }> {
    for (;;) {
      signal.throwIfAborted();
      const body = this.#unread.shift();
      if (body) return { body };
      if (this.#end) return { error: this.#end };
      await wait(signal, (done) => {
        this.#wake = () => done(undefined);
        return after(LONGEST_SILENCE_MS, () => this.#hangUp());
      });
    }
  }

  /** Hangs up, and drops what is unread. */
  close(): void {
    this.#unread.length = 0;
    this.#hangUp();
  }

  #hangUp(): void {
    this.#end ??= unreachable();
    this.#cancel();
    this.#wake?.();
  }
}
