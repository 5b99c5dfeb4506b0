import { processGame, type Definition, type Processed, type State, type Turn } from "./library.js";

/** Has boardgame.io process a copy of the game, since it writes into what it is given. */
export function prepare(game: Definition, random: object): Processed {
  refuseUnsupported(game);
  const turns: [given: Turn, copy: Turn][] = [];
  const copyTurn = (given: Turn = {}) => {
    const copy = { ...given };
    turns.push([given, copy]);
    return copy;
  };
  const phases = Object.entries(game.phases ?? {}).map(
    ([name, phase]) => [name, { ...phase, turn: phase.turn && copyTurn(phase.turn) }] as const,
  );
  const plugins = game.plugins ?? [];
  const processed = processGame({
    ...game,
    turn: copyTurn(game.turn),
    phases: Object.fromEntries(phases),
    // A plugin takes the place of the built-in one by having its name.
    plugins: [{ name: "random", api: () => random }, ...plugins],
    // Otherwise any player could declare themselves the winner.
    events: { ...game.events, endGame: game.events?.endGame === true },
    // Never used, but without one it reads the clock.
    seed: 0,
    disableUndo: true,
  });
  if (!plugins.some((plugin) => plugin.fnWrap)) for (const [given, copy] of turns) skipAbsentHooks(given, copy);
  return processed;
}

/** boardgame.io fills in hooks that do nothing, and runs each through Immer at nearly the cost of a move. */
function skipAbsentHooks(given: Turn, { wrapped }: Turn): void {
  if (!wrapped) return;
  for (const hook of ["onBegin", "onMove", "onEnd"] as const)
    if (!given[hook]) wrapped[hook] = (state: State) => state.G;
  if (!given.endIf) wrapped.endIf = () => false;
}

function refuseUnsupported(game: Definition): void {
  if ("processMove" in game) {
    throw new Error("fromBoardgameIO needs the game's own definition, not what ProcessGameConfig made of it.");
  }
  for (const { name, action } of game.plugins ?? []) {
    if (name === "random") throw new Error('A plugin named "random" is not supported: all chance comes from Turnhall.');
    if (action) throw new Error(`The plugin "${name}" has an action, which is not supported. Make it a move.`);
  }
}
