import type { Session } from "./generated/turnhall/v1/account_pb.js";
import { randomId } from "./random.js";
import { WritableStore } from "./store.js";

/** Where the session is kept. `localStorage` is one. */
export interface SessionStorage {
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
}

/** Who is signed in. Each sign-in makes a new object, and a refresh of its tokens does not. */
export interface SignedIn {
  readonly playerId: string;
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
  readonly #storage: SessionStorage | undefined;
  readonly #key: string;
  #held: Held | undefined;
  #lastStored: string | null = null;

  constructor(storage: SessionStorage | undefined, key: string) {
    this.#storage = storage;
    this.#key = key;
    this.current();
  }

  /** The session, after taking over whatever another tab has stored. */
  current(): Held | undefined {
    const stored = this.#storage?.getItem(this.#key) ?? null;
    if (stored !== this.#lastStored) {
      this.#lastStored = stored;
      this.#hold(parse(stored));
    }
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
    try {
      if (held) this.#storage?.setItem(this.#key, JSON.stringify(held));
      else this.#storage?.removeItem(this.#key);
    } catch {
      // With a full storage, the session lasts as long as the client.
    }
    this.#lastStored = this.#storage?.getItem(this.#key) ?? null;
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

export function browserStorage(): SessionStorage | undefined {
  try {
    return window.localStorage;
  } catch {
    // Not a browser, or one that is set to store nothing.
    return undefined;
  }
}
