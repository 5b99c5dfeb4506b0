// The game on the workbench. Changes to it take turns, so that each starts from what the last one left.

import type { JsonObject } from "@turnhall/sdk";
import { shared } from "../api/listeners";
import { fitOptions, optionsOf } from "../options/schema";
import { stored } from "../preferences/stored";
import { readSave, type Replay, replay, type Save, type Script, type Trial } from "./api";

const RETRY_MS = 1000;

export const newSeed = () => Math.floor(Math.random() * 2 ** 32);

/** What the author has asked for, in the game of this name. It outlives a reload. */
export const wanted = stored<Trial & { name: string }>(
  "workbench",
  { name: "", seats: 2, options: {}, seed: newSeed(), moves: [] },
  "sessionStorage",
);

/** A trial and what became of it, with the rules that it was played by. */
export interface Shown {
  script: Script;
  trial: Trial;
  replay: Replay;
}

export const lastSave = shared<Save | undefined>(undefined);
export const shown = shared<Shown | undefined>(undefined);
/** Why the server did not answer. */
export const trouble = shared<unknown>(undefined);

let queue: Promise<unknown> = Promise.resolve();

function inTurn(task: () => Promise<void>): Promise<void> {
  const done = queue.then(task);
  queue = done.catch(() => undefined);
  return done;
}

/** What was asked for, as far as it fits the rules as they now are. */
export function fitTrial(
  { minSeats, maxSeats, optionsSchema }: Script,
  { seats, options, seed, moves, step }: Trial,
): Trial {
  const schema = optionsSchema ?? undefined;
  const defaults: JsonObject = {};
  for (const option of optionsOf(schema)) if (option.default !== undefined) defaults[option.name] = option.default;
  return {
    ...{ seed, moves, step },
    seats: Math.max(minSeats, Math.min(seats, maxSeats)),
    options: { ...defaults, ...fitOptions(schema, options) },
  };
}

/** What `shown` was made from. */
let source: { script: Script; asked: Trial } | undefined;

async function refresh() {
  const [script, asked] = [lastSave.get()?.game, wanted.get()];
  if (!script || (source?.script === script && source.asked === asked)) return;
  const trial = fitTrial(script, asked);
  shown.set({ script, trial, replay: await replay(trial) });
  source = { script, asked };
  trouble.set(undefined);
}

export function change(part: Partial<Trial>): void {
  wanted.update(part);
  inTurn(refresh).catch(trouble.set);
}

export function goTo(step: number): void {
  change({ step: step < (shown.get()?.replay.moves.length ?? 0) ? Math.max(0, step) : undefined });
}

/** Begins again, with the same deal unless `part` has another seed. */
export const restart = (part: Partial<Trial> = {}) => change({ moves: [], step: undefined, ...part });

/**
 * Plays a move at the step that is shown, in place of any later ones. A refused move changes nothing. One that makes
 * the rules fail is kept, to be tried again with each save.
 */
export function play(seat: number, move: string, signal?: AbortSignal): Promise<void> {
  return inTurn(async () => {
    const [before, asked] = [shown.get(), wanted.get()];
    if (!before?.replay.position || signal?.aborted) return;
    const { script } = before;
    const moves = [...before.trial.moves.slice(0, before.replay.position.step), { seat, move }];
    const trial = { ...before.trial, moves, step: undefined };
    const after = await replay(trial);
    if (wanted.get() !== asked) throw new Error("The game changed before this move was made.");
    const failure = after.moves.length < moves.length ? after.problem : null;
    if (failure?.refused) throw new Error(failure.message);
    wanted.update({ moves, step: undefined });
    source = { script, asked: wanted.get() };
    shown.set({ script, trial, replay: after });
    if (failure) throw new Error("The rules failed.");
  });
}

/** Replays the game whenever the script is saved, for as long as the page lives. */
export async function followSaves(): Promise<never> {
  let revision: number | undefined;
  for (;;) {
    try {
      const save = await readSave(revision);
      if (save.revision === revision) continue;
      ({ revision } = save);
      const name = save.game?.name ?? wanted.get().name;
      if (name !== wanted.get().name) wanted.update({ name, seats: 2, options: {}, moves: [], step: undefined });
      lastSave.set(save);
      trouble.set(undefined);
      change({});
    } catch (error) {
      // A server that is started again counts its revisions afresh.
      revision = undefined;
      trouble.set(error);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
