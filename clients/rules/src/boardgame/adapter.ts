import type { Game } from "../game.js";
import { createEngine, type BoardgameState } from "./engine.js";
import type { Ctx, Definition, Processed } from "./library.js";
import { enumeratedCall, formatCall, parseCall, type Call } from "./moves.js";

/* eslint-disable @typescript-eslint/no-explicit-any -- as in boardgame.io, where `G` and `gameover` are free-form */

export interface BoardgameSettings<G = any> {
  /** The range of seats, within 2 to 32. Seat 0 is the player "0". */
  players: { min: number; max: number };
  /** A score from 0 to 1 for each seat. */
  scores: (gameover: any, state: BoardgameState<G>) => number[];
  /** The default is the game's name, in kebab-case. */
  name?: string;
  title?: string;
  /** A JSON Schema. The options become the game's `setupData`. */
  options?: object;
  /** False ignores an `ai.enumerate` that does not list exactly the legal moves. The game then has no bots. */
  enumerate?: boolean;
}

/** Makes a script of an unmodified game for boardgame.io 0.49 or 0.50. */
export function fromBoardgameIO<G = any>(game: object, settings: BoardgameSettings<G>) {
  /* eslint-enable @typescript-eslint/no-explicit-any */
  const definition: Definition = game;
  const name = settings.name ?? kebabCase(definition.name ?? "");
  if (!name) throw new Error("The game has no name. Give fromBoardgameIO one.");
  if (typeof settings.scores !== "function") {
    throw new Error("fromBoardgameIO needs `scores`: a function from `gameover` to a score for each seat.");
  }
  const engine = createEngine(definition);
  const { flow } = engine;

  const rules: Game<BoardgameState<G>, BoardgameState> = {
    name,
    title: settings.title ?? definition.name ?? name,
    players: settings.players,

    setup({ players, options, random }) {
      const setupData: unknown = settings.options && options;
      const problem = definition.validateSetupData?.(setupData, players);
      if (problem !== undefined) throw new Error(`validateSetupData refuses the options: ${problem}`);
      return engine.setup(players, setupData, random) as BoardgameState<G>;
    },

    movers({ ctx }) {
      if (!ctx.activePlayers) return [Number(ctx.currentPlayer)];
      const active = Object.keys(ctx.activePlayers);
      // A stage with no moves is for waiting in, and must not run its player's clock.
      const able = active.filter((id) => flow.moveNames.some((move) => flow.getMove(ctx, move, id)));
      return (able.length > 0 ? able : active).map(Number);
    },

    play(state, { seat, move, random, refuse }) {
      const call = parseCall(move) ?? refuse('Write a move as a call with JSON arguments, such as bid(3,"six").');
      const why = whyClosed(flow, state.ctx, seat, call);
      if (why) refuse(why);
      Object.assign(state, engine.play(state, String(seat), call, random) ?? refuse("That is not a valid move now."));
    },

    outcome(state) {
      const { gameover } = state.ctx;
      return gameover === undefined ? null : { scores: settings.scores(gameover, state), reason: "game-over" };
    },
  };

  if (settings.options) rules.options = settings.options;

  // With no `viewMove`, moves are hidden. boardgame.io's log gives away any that the author forgot to `redact`.
  if (hasSecrets(definition, flow)) rules.view = (state, seat) => engine.view(state, seat?.toString() ?? null);

  const enumerate = settings.enumerate !== false && definition.ai?.enumerate;
  if (enumerate) {
    rules.legalMoves = ({ G, ctx }, seat) => {
      const calls = enumerate(G, ctx, String(seat)).map(enumeratedCall);
      const moves = new Set(calls.filter((call) => !whyClosed(flow, ctx, seat, call)).map(formatCall));
      if (moves.size > 0) return [...moves];
      throw new Error(`ai.enumerate has no move for seat ${seat}. Mend it, or give fromBoardgameIO enumerate: false.`);
    };
  }
  return rules;
}

/** What boardgame.io checks outside its reducer, or only in its client. Turnhall checks that the seat is a mover. */
function whyClosed(flow: Processed["flow"], ctx: Ctx, seat: number, { isEvent, name }: Call): string | undefined {
  if (isEvent) return flow.enabledEventNames.includes(name) ? undefined : `Players cannot send the event ${name}.`;
  // `getMove` alone would find `constructor` too.
  if (!flow.moveNames.includes(name)) {
    return name === "undo" || name === "redo" ? "Undo and redo are not supported." : `There is no move ${name}.`;
  }
  return flow.getMove(ctx, name, String(seat)) ? undefined : `The move ${name} is not open to you now.`;
}

function hasSecrets(game: Definition, flow: Processed["flow"]): boolean {
  const moves = [...Object.values(game.moves ?? {}), ...Object.values(flow.moveMap)];
  return [game, ...(game.plugins ?? [])].some((part) => part.playerView) || moves.some((move) => move.redact);
}

function kebabCase(name: string): string {
  const spaced = name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  return spaced.match(/[a-z\d]+/g)?.join("-") ?? "";
}
