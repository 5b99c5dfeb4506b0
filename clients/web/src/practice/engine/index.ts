import type { Answered, Asked, Description, PracticeGame, Question, SuggestRequest, Suggestion } from "./types";

export type { Description, PracticeGame, PracticeMove, SuggestRequest, Suggestion } from "./types";

/** The server's own rules and search, in a worker that is loaded with the first question. */
export class PracticeEngine {
  readonly #waiting = new Map<number, (answered: Answered) => void>();
  #worker: Worker | undefined;
  #lastId = 0;

  /** Referees a game. Rejects with a sentence if its type, its start or a move is refused. */
  describe(game: PracticeGame): Promise<Description> {
    return this.#ask({ describe: game }) as Promise<Description>;
  }

  /** Chooses a move within a second. */
  suggest(request: SuggestRequest): Promise<Suggestion> {
    return this.#ask({ suggest: request }) as Promise<Suggestion>;
  }

  /** Ends the worker, and rejects the open questions. A later question starts another. */
  close(): void {
    this.#stop("The practice engine was closed.");
  }

  #ask(question: Question): Promise<Description | Suggestion> {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      this.#worker ??= this.#start();
      this.#worker.postMessage({ id, question } satisfies Asked);
      this.#waiting.set(id, (answered) => {
        this.#waiting.delete(id);
        if ("error" in answered) reject(new Error(answered.error));
        else resolve(answered.answer);
      });
    });
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Answered>) => this.#waiting.get(data.id)?.(data);
    worker.onerror = (event) => {
      event.preventDefault();
      this.#stop("The practice engine could not be started. Check your connection, and try again.");
    };
    return worker;
  }

  #stop(error: string): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const [id, settle] of this.#waiting) settle({ id, error });
  }
}
