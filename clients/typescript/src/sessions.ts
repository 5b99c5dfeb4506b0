import type { Session } from "./generated/turnhall/v1/account_pb.js";
import { randomId } from "./random.js";
import { Slot, type SessionStorage } from "./storage.js";
import { WritableStore } from "./store.js";

/** Who is signed in. Each sign-in makes a new object, and a refresh of its tokens does not. */
export interface SignedIn {
  readonly playerId: string;
}

/** A reply that begins a session, as a message or as plain JSON. */
export interface SessionGrant {
  player?: { id: string };
  session?: Pick<Session, "accessToken" | "refreshToken">;
}

export interface Held extends SignedIn {
  /** Tells one session from the next, whose tokens both change as they are refreshed. */
  readonly signIn: string;
  readonly accessToken: string;
  readonly refreshToken: string;
}

/** The session, in a storage that other tabs may change at any time. */
export class Sessions {
  readonly signedIn = new WritableStore<SignedIn | undefined>(undefined);
  readonly slot: Slot;
  /** Until an asynchronous storage has been read, nobody knows who is signed in. */
  loading: Promise<void> | undefined;
  #held: Held | undefined;

  constructor(storage: SessionStorage | undefined, key: string) {
    this.slot = new Slot(storage, key, (stored) => this.#hold(parse(stored)));
    if (this.slot.isAsync) this.loading = this.slot.settled().then(() => (this.loading = undefined));
  }

  /** The session, after taking over whatever another tab has stored. */
  current(): Held | undefined {
    this.slot.peek();
    return this.#held;
  }

  begin(playerId: string, { accessToken, refreshToken }: Pick<Session, "accessToken" | "refreshToken">): void {
    this.#store({ playerId, signIn: randomId(), accessToken, refreshToken });
  }

  /** Whatever replaced the stale tokens while they were being refreshed stays. */
  renew(stale: Held, { accessToken, refreshToken }: Session): void {
    if (this.current()?.refreshToken === stale.refreshToken) this.#store({ ...stale, accessToken, refreshToken });
  }

  /** Forgets a session that has ended, unless somebody has signed in anew meanwhile. */
  end(ended: Held): void {
    if (this.current()?.signIn === ended.signIn) this.#store(undefined);
  }

  #store(held: Held | undefined): void {
    this.slot.write(held ? JSON.stringify(held) : null);
    this.#hold(held);
  }

  #hold(held: Held | undefined): void {
    const isAnother = held?.signIn !== this.#held?.signIn;
    this.#held = held;
    if (isAnother) this.signedIn.set(held && { playerId: held.playerId });
  }
}

function parse(stored: string | null): Held | undefined {
  try {
    const held = JSON.parse(stored ?? "") as Record<keyof Held, unknown>;
    const fields = [held.playerId, held.signIn, held.accessToken, held.refreshToken];
    return fields.every((field) => typeof field === "string") ? (held as Held) : undefined;
  } catch {
    return undefined;
  }
}
