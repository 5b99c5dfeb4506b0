type Stored = string | null | undefined;

/** Where the session is kept. `localStorage` is one, and so is React Native's `AsyncStorage`. */
export interface SessionStorage {
  getItem(key: string): Stored | PromiseLike<Stored>;
  setItem(key: string, value: string): unknown;
  removeItem(key: string): unknown;
}

/** One key of a storage that other clients may change at any time. */
export class Slot {
  /** Settles with the first read. */
  readonly loaded: Promise<void>;
  readonly #storage: SessionStorage | undefined;
  readonly #key: string;
  readonly #onChange: (text: string | null) => void;
  #isAsync = false;
  #known: string | null = null;
  #writes = 0;
  /** An asynchronous storage is asked one thing at a time, so that a slow write cannot undo a later one. */
  #queue: Promise<void> = Promise.resolve();

  /** `onChange` hears of each value that this client did not write. */
  constructor(storage: SessionStorage | undefined, key: string, onChange: (text: string | null) => void) {
    this.#storage = storage;
    this.#key = key;
    this.#onChange = onChange;
    this.loaded = this.#read();
    this.#queue = this.loaded.catch(() => undefined);
  }

  get isAsync(): boolean {
    return this.#isAsync;
  }

  /** Looks for a change, if the storage can answer at once. */
  peek(): void {
    if (!this.#isAsync) this.#read().catch(() => undefined);
  }

  /** Looks for a change in any storage. */
  reload(): Promise<void> {
    return (this.#queue = this.#queue.then(() => this.#read()).catch(() => undefined));
  }

  write(text: string | null): void {
    this.#writes++;
    this.#queue = this.#isAsync ? this.#queue.then(() => this.#write(text)) : this.#write(text);
  }

  /** Resolves once all that has been asked of the storage is done, or has failed. */
  settled(): Promise<void> {
    return this.#queue;
  }

  async #read(): Promise<void> {
    const writes = this.#writes;
    const answer = this.#storage?.getItem(this.#key);
    const text = (this.#mustWait(answer) ? await answer : answer) ?? null;
    if (writes === this.#writes && text !== this.#known) this.#onChange((this.#known = text));
  }

  async #write(text: string | null): Promise<void> {
    try {
      const done = text === null ? this.#storage?.removeItem(this.#key) : this.#storage?.setItem(this.#key, text);
      if (this.#mustWait(done)) await done;
      // A storage may drop a write without a word, and what it still holds is then no news.
      const answer = this.#storage?.getItem(this.#key);
      this.#known = (this.#mustWait(answer) ? await answer : answer) ?? null;
    } catch {
      // With a full storage, the session lasts as long as the client.
    }
  }

  #mustWait(answer: unknown): answer is PromiseLike<unknown> {
    const isPromise = typeof (answer as Partial<PromiseLike<unknown>> | null | undefined)?.then === "function";
    this.#isAsync ||= isPromise;
    return isPromise;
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
