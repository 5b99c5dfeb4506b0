import type { JsonObject, JsonValue } from "@bufbuild/protobuf";

import { TurnhallError, unreachable, type Refusal } from "./error.js";
import { after } from "./waiting.js";

const CONNECT_MS = 10_000;
/** A browser hides the server's pings, so after this much silence a call asks whether it is still there. */
const IDLE_MS = 12_000;
/** The same, once something has been sent. */
const UNANSWERED_MS = 2_000;
const PROBE_MS = 8_000;
const PROBE = { method: "turnhall.v1.GameService/ListGameTypes", body: { pageSize: 1 } };

/** The part of a WebSocket that the client uses. */
export interface Socket {
  readonly bufferedAmount: number;
  send(text: string): void;
  close(): void;
  addEventListener(type: "open" | "close" | "error", listener: () => void): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
}

export interface Reply {
  body?: JsonObject;
  error?: TurnhallError;
  end?: boolean;
}

interface Frame extends Omit<Reply, "error"> {
  id: string;
  error?: Refusal;
}

interface LinkEvents {
  opened(): void;
  heard(body: JsonObject | undefined): void;
  closed(): void;
}

/** One socket's life, and the calls on it. */
export class Link {
  /** The access token last sent. The server can replace it, but not forget it. */
  token: string | undefined;
  readonly #socket: Socket;
  readonly #events: LinkEvents;
  readonly #calls = new Map<string, (reply: Reply) => void>();
  #lastId = 0;
  #state: "in use" | "retired" | "closed" = "in use";
  #awaitsAnswer = true;
  #stopTimer: () => void;

  constructor(socket: Socket, events: LinkEvents) {
    this.#socket = socket;
    this.#events = events;
    this.#stopTimer = after(CONNECT_MS, () => this.close());
    socket.addEventListener("open", () => {
      if (this.#state === "closed") return;
      this.#restartIdleTimer();
      events.opened();
    });
    socket.addEventListener("message", ({ data }) => this.#receive(String(data)));
    socket.addEventListener("error", () => this.close());
    socket.addEventListener("close", () => this.close());
  }

  /** Starts a call, and returns the function that cancels it. */
  call(method: string, body: JsonValue, token: string | undefined, listener: (reply: Reply) => void): () => void {
    // Frames are taken in order, and a refused token fails the call, so its own answer is not needed.
    if (token !== undefined && token !== this.token) {
      this.token = token;
      this.#send({ token });
    }
    const id = this.#send({ method, body });
    this.#calls.set(id, listener);
    if (!this.#awaitsAnswer) {
      this.#awaitsAnswer = true;
      this.#setTimer(UNANSWERED_MS, () => this.#probe());
    }
    return () => {
      if (!this.#calls.delete(id)) return;
      this.#send({ cancel: true }, id);
      this.#closeIfSpent();
    };
  }

  /** Closes once the open calls have ended. */
  retire(): void {
    this.#state = "retired";
    this.#closeIfSpent();
  }

  close(): void {
    if (this.#state === "closed") return;
    this.#state = "closed";
    this.#stopTimer();
    this.#socket.close();
    const listeners = [...this.#calls.values()];
    this.#calls.clear();
    this.#events.closed();
    for (const listener of listeners) listener({ error: unreachable(), end: true });
  }

  #closeIfSpent(): void {
    if (this.#state === "retired" && this.#calls.size === 0) this.close();
  }

  #send(frame: JsonObject, id = String(++this.#lastId)): string {
    this.#socket.send(JSON.stringify({ id, ...frame }));
    return id;
  }

  #receive(text: string): void {
    if (this.#state === "closed") return;
    let frame: Frame;
    try {
      frame = JSON.parse(text) as Frame;
    } catch {
      this.close();
      return;
    }
    const { id, body, error, end } = frame;
    this.#restartIdleTimer();
    this.#events.heard(body);
    const listener = this.#calls.get(id);
    if (end) this.#calls.delete(id);
    listener?.({ body, end, error: error && new TurnhallError(error) });
    this.#closeIfSpent();
  }

  #restartIdleTimer(): void {
    this.#awaitsAnswer = false;
    this.#setTimer(IDLE_MS, () => this.#probe());
  }

  #probe(): void {
    this.#awaitsAnswer = true;
    const unsent = this.#socket.bufferedAmount;
    this.#send(PROBE);
    // A probe that waits behind a large upload proves nothing while the upload moves.
    this.#setTimer(PROBE_MS, () => (this.#socket.bufferedAmount < unsent ? this.#probe() : this.close()));
  }

  #setTimer(milliseconds: number, action: () => void): void {
    this.#stopTimer();
    this.#stopTimer = after(milliseconds, action);
  }
}
