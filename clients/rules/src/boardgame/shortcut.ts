import { initialize, processGame, type Action, type Ctx, type Processed, type State } from "./library.js";

/** The queue of events behind `events`. */
interface Events {
  api(): object;
  updateTurnContext(ctx: Ctx, calledFrom: string): void;
  unsetCurrentMethod(): void;
  update(state: State): State;
}
type EventsClass = new (flow: Processed["flow"], ctx: Ctx, playerID?: string) => Events;
type MoveFunction = (...args: unknown[]) => unknown;

/** boardgame.io exports neither that class nor its version, but shows both to a game's `setup`. */
function probe() {
  let context = {} as { ctx?: Ctx; events: { _private: object } };
  const setup = (given: typeof context) => void (context = given);
  initialize({ game: processGame({ setup, seed: 0 }), numPlayers: 2, setupData: undefined });
  return { Events: context.events._private.constructor as EventsClass, is049: !context.ctx };
}

/**
 * Sets up and plays a game without plugins as boardgame.io would, in about half the time. The flow of turns and phases is
 * still boardgame.io's. It saves setting up the built-in plugins, and Immer, as the state is a copy already.
 */
export function createShortcut(game: Processed, random: object) {
  const { flow } = game;
  const { Events, is049 } = probe();
  const log = { setMetadata: () => undefined };
  const pluginsWith = (events: object) => ({ random: { api: random }, log: { api: log }, events: { api: events } });

  function afterEvents(queue: Events, state: State): State {
    const next = queue.update(state);
    if (next.plugins.events?.data) throw new Error("An event was called from the wrong place.");
    return next;
  }

  return {
    setup(numPlayers: number, setupData: unknown): State {
      const ctx = flow.ctx(numPlayers);
      const queue = new Events(flow, ctx);
      const events = queue.api();
      const G = game.setup(is049 ? { ...ctx, random, log, events } : { random, log, events, ctx }, setupData);
      return afterEvents(queue, flow.init({ G, ctx, plugins: pluginsWith(events) }));
    },

    /** Gives nothing for an invalid move, and changes the state that it is given even then. */
    play({ G, ctx }: Omit<State, "plugins">, payload: Action["payload"]): State | undefined {
      const { type, args, playerID } = payload;
      const found = flow.getMove(ctx, type, playerID) as MoveFunction | { move: MoveFunction };
      const move = typeof found === "function" ? found : found.move;
      const queue = new Events(flow, ctx, playerID);
      const events = queue.api();
      queue.updateTurnContext(ctx, "MOVE");
      const result = is049
        ? move(G, { ...ctx, random, log, events, playerID }, ...args)
        : move({ random, log, events, G, ctx, playerID }, ...args);
      queue.unsetCurrentMethod();
      if (result === "INVALID_MOVE") return undefined;
      const moved = { G: result === undefined ? G : result, ctx, plugins: pluginsWith(events) };
      return afterEvents(queue, flow.processMove(moved, payload));
    },
  };
}
