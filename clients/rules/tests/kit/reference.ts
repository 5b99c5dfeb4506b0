import type { Draw } from "../../src/testing/table.js";

type Pair = Exclude<Draw, number>;
interface State {
  G: unknown;
  ctx: { gameover?: unknown };
  plugins: Record<string, unknown>;
  _stateID: number;
}
interface RandomApi {
  Shuffle: (items: unknown[]) => unknown[];
  _private: object;
}
interface Library {
  InitializeGame: (start: { game: object; numPlayers?: number; setupData?: unknown }) => State;
  getFilterPlayerView: (game: object) => (id: string | null, update: object) => { args: [string, State] };
  Master: new (...parts: object[]) => {
    game: object;
    onUpdate(action: object, stateID: number, matchID: string, playerID: string): Promise<unknown>;
  };
}

const BUILT_IN_PLUGINS = ["random", "log", "events"];
let fractions: number[] = [];
const rigged = new WeakSet();

/** Replaces the generator under boardgame.io's dice and shuffle, which stay its own. */
function rig({ InitializeGame }: Library): void {
  const setup = ({ random }: { random: RandomApi }) => {
    const prototype = Object.getPrototypeOf(random._private) as { api: () => RandomApi; _random: () => number };
    if (rigged.has(prototype)) return;
    rigged.add(prototype);
    prototype._random = () => {
      const fraction = fractions.shift();
      if (fraction === undefined) throw new Error("boardgame.io asks for more chance than Turnhall drew.");
      return fraction;
    };
    const { api } = prototype;
    prototype.api = function () {
      const real = api.call(this);
      const Shuffle = (items: unknown[]) => {
        // It draws for the last item too, where Turnhall sees no choice.
        if (items.length > 0) fractions.splice(items.length - 1, 0, 0);
        return real.Shuffle(items);
      };
      return { ...real, Shuffle };
    };
  };
  InitializeGame({ game: { setup } });
}

function supply(draws: Pair[]): void {
  fractions = draws.map(([bound, number]) => (bound === 2 ** 30 ? number : number + 0.5) / bound);
}

function requireAllUsed(): void {
  if (fractions.length > 0) throw new Error("Turnhall drew more chance than boardgame.io asks for.");
}

/** A match on boardgame.io's own referee, the `Master`, with the numbers that Turnhall drew. */
export class Reference {
  #state: State;
  readonly #master;
  readonly #filter;

  constructor(
    require: (id: string) => unknown,
    name: string,
    start: Parameters<Library["InitializeGame"]>[0],
    draws: Pair[],
  ) {
    const library = { ...(require(`${name}/internal`) as object), ...(require(`${name}/master`) as object) } as Library;
    rig(library);
    supply(draws);
    this.#state = library.InitializeGame(start);
    requireAllUsed();
    const storage = {
      type: () => 0,
      fetch: () => ({ state: this.#state }),
      setState: (_: string, state: State) => (this.#state = state),
    };
    this.#master = new library.Master(start.game, storage, { sendAll: () => undefined });
    this.#filter = library.getFilterPlayerView(this.#master.game);
  }

  /** Says whether the move was accepted. */
  async play(seat: number, move: string, draws: Pair[]): Promise<boolean> {
    const [, event, type, args = ""] = /^(events\.)?(.*?)\((.*)\)$/.exec(move) ?? [];
    const [playerID, before] = [String(seat), this.#state._stateID];
    const payload = { type, args: JSON.parse(`[${args}]`) as unknown, playerID };
    supply(draws);
    await this.#master.onUpdate({ type: event ? "GAME_EVENT" : "MAKE_MOVE", payload }, before, "", playerID);
    requireAllUsed();
    return this.#state._stateID > before;
  }

  get state(): unknown {
    return comparable(this.#state);
  }

  view(seat: number | null): unknown {
    return comparable(this.#filter(seat?.toString() ?? null, { type: "update", args: ["", this.#state] }).args[1]);
  }
}

function comparable({ G, ctx, plugins }: State): unknown {
  const own = Object.entries(plugins).filter(([name]) => !BUILT_IN_PLUGINS.includes(name));
  return JSON.parse(JSON.stringify({ G, ctx, plugins: own.length > 0 ? Object.fromEntries(own) : undefined }));
}
