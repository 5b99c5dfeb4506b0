import type { JsonValue } from "@bufbuild/protobuf";

import { pauseMs } from "./backoff.js";
import { ServerClock } from "./clock.js";
import { unreachable } from "./error.js";
import { Link, type Reply, type Socket } from "./link.js";
import { WritableStore } from "./store.js";
import { after, onWindow, wait } from "./waiting.js";

/** `connecting` lasts until the first try has succeeded or failed. While `offline`, the client keeps trying. */
export type ConnectionState = "connecting" | "online" | "offline";

/** Keeps one socket open, for as long as the client lives. */
export class Connection {
  readonly state = new WritableStore<ConnectionState>("connecting");
  readonly clock = new ServerClock();
  readonly #dial: () => Socket;
  readonly #open = new WritableStore<Link | undefined>(undefined);
  readonly #stopListening: (() => void)[];
  /** The link that is open or opening. */
  #newest: Link | undefined;
  #failures = 0;
  #stopPause: (() => void) | undefined;

  constructor(dial: () => Socket) {
    this.#dial = dial;
    this.#connect();
    this.#stopListening = [
      onWindow("online", () => {
        if (!this.#open.get()) this.#connect();
      }),
      // A socket can outlive its network. If the server is on this machine, the next try finds it again.
      onWindow("offline", () => this.#newest?.close()),
    ];
  }

  async ready(signal: AbortSignal): Promise<void> {
    while (!this.#open.get()) await wait(signal, (done) => this.#open.subscribe(() => done(undefined)));
  }

  /** Starts a call, and returns the function that cancels it. */
  call(method: string, body: JsonValue, token: string | undefined, listener: (reply: Reply) => void): () => void {
    const link = this.#open.get();
    if (link) return link.call(method, body, token, listener);
    listener({ error: unreachable(), end: true });
    return () => undefined;
  }

  /** Only a new socket is rid of a token. */
  forgetToken(): void {
    if (this.#newest?.token !== undefined) this.#connect();
  }

  close(): void {
    for (const stop of this.#stopListening) stop();
    this.#letGo()?.close();
    this.state.set("offline");
  }

  #letGo(): Link | undefined {
    const link = this.#newest;
    this.#stopPause?.();
    this.#newest = undefined;
    this.#open.set(undefined);
    return link;
  }

  #connect(): void {
    this.#letGo()?.retire();
    const link: Link = new Link(this.#dial(), {
      opened: () => {
        this.#open.set(link);
        this.state.set("online");
      },
      heard: (body) => {
        this.#failures = 0;
        if (typeof body?.serverTime === "string") this.clock.hear(Date.parse(body.serverTime));
      },
      closed: () => {
        if (link !== this.#newest) return;
        this.#letGo();
        this.#stopPause = after(pauseMs(this.#failures++), () => this.#connect());
        this.state.set("offline");
      },
    });
    this.#newest = link;
  }
}
