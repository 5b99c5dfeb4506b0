import type { Random } from "../game.js";
import { createFilter, createReducer, initialize, type Ctx, type Definition, type State } from "./library.js";
import type { Call } from "./moves.js";
import { plain } from "./plain.js";
import { prepare } from "./prepare.js";
import { createChance } from "./random.js";
import { createShortcut } from "./shortcut.js";

/** The state, and each view, of a boardgame.io game. */
export interface BoardgameState<G = unknown> {
  G: G;
  ctx: Ctx;
  /** The data of the game's own plugins, if it has any. */
  plugins?: Record<string, { data?: unknown }>;
}

/** Runs a game on boardgame.io, with a state that has no log, undo stack or seed. */
export function createEngine(definition: Definition) {
  const chance = createChance();
  const game = prepare(definition, chance.api);
  const ownPlugins = definition.plugins?.map((plugin) => plugin.name) ?? [];
  const [reduce, filter] = [createReducer({ game }), createFilter(game)];
  const shortcut = ownPlugins.length === 0 && createShortcut(game, chance.api);

  function stored({ G, ctx, plugins }: State): BoardgameState {
    if (ownPlugins.length === 0) return { G: plain(G), ctx };
    const own = ownPlugins.flatMap((name) =>
      plugins[name] ? [[name, { data: plain(plugins[name].data) }] as const] : [],
    );
    return { G: plain(G), ctx, plugins: Object.fromEntries(own) };
  }

  return {
    flow: game.flow,

    setup(numPlayers: number, setupData: unknown, random: Random): BoardgameState {
      chance.start(random);
      try {
        if (shortcut) return stored(shortcut.setup(numPlayers, setupData));
      } catch {
        // boardgame.io puts up with a misplaced event in a set-up, so it has the last word.
        chance.rewind();
      }
      return stored(initialize({ game, numPlayers, setupData }));
    },

    /** The next state, or nothing if the call is invalid. It may spoil the state that it is given. */
    play(state: BoardgameState, playerID: string, call: Call, random: Random): BoardgameState | undefined {
      const before = JSON.stringify(state);
      const payload = { type: call.name, args: call.args, playerID };
      chance.start(random);
      if (shortcut && !call.isEvent) {
        try {
          const next = shortcut.play(state, payload);
          return next && stored(next);
        } catch {
          // The move may need Immer, for its `current` or `original`. So the reducer has the last word.
          chance.rewind();
        }
      }
      const type = call.isEvent ? "GAME_EVENT" : "MAKE_MOVE";
      const next = reduce({ plugins: {}, ...(JSON.parse(before) as BoardgameState) }, { type, payload });
      const error = next.transients?.error;
      if (error?.payload?.plugin === "events") throw new Error(error.payload.message);
      if (error) return undefined;
      // An event that does nothing, such as `endTurn` before `minMoves`, would still wind up the player's clock.
      return call.isEvent && JSON.stringify(stored(next)) === before ? undefined : stored(next);
    },

    view(state: BoardgameState, playerID: string | null): BoardgameState {
      return stored(filter(playerID, { type: "update", args: ["", { plugins: {}, ...state }] }).args[1]);
    },
  };
}
