import { beforeAll, describe, expect, test, vi } from "vitest";

import type { Game, Random } from "../src/index.js";
import { Chance } from "../src/testing/chance.js";
import { Refusal, Table } from "../src/testing/table.js";
import { FEATURES } from "./games/features.js";
import { FORMS, require } from "./kit/forms.js";
import { Reference } from "./kit/reference.js";

// boardgame.io reports each invalid move.
beforeAll(() => {
  for (const level of ["error", "log"] as const) vi.spyOn(console, level).mockReturnValue();
});

function recorded<State>(game: Game<State>, draws: [number, number][]): Game<State> {
  const record = (random: Random): Random => ({
    ...random,
    below(bound) {
      const number = random.below(bound);
      draws.push([bound, number]);
      return number;
    },
  });
  return {
    ...game,
    setup: (start) => game.setup({ ...start, random: record(start.random) }),
    play: (state, turn) => game.play(state, { ...turn, random: record(turn.random) }),
  };
}

function accepts(play: () => void): boolean {
  try {
    play();
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

describe.each(FORMS)("as on boardgame.io $version", ({ library, inForm, load }) => {
  test.each(FEATURES)("$feature", async ({ make, moves }) => {
    const draws: [number, number][] = [];
    const settings = { players: { min: 2, max: 4 }, scores: () => [] };
    const game = recorded((await load())(inForm(make()), settings), draws);
    const played = new Set<string>();
    for (let seed = 0; seed < 6; seed++) {
      const [players, { random }] = [2 + (seed % 3), new Chance(seed + 100)];
      const table = new Table(game, { players, seed });
      const reference = new Reference(require, library, { game: inForm(make()), numPlayers: players }, draws.splice(0));
      for (let tries = 0; tries < 2000 && !table.outcome; tries++) {
        const [seat, move] = [random.below(players), moves[random.below(moves.length)] ?? ""];
        const isAccepted = accepts(() => table.play(seat, move));
        const isAcceptedThere = await reference.play(seat, move, draws.splice(0));
        // It counts an event that does nothing as accepted.
        if (isAccepted || !move.startsWith("events.")) expect(isAccepted, move).toBe(isAcceptedThere);
        if (!isAccepted && !isAcceptedThere) continue;
        if (isAccepted) played.add(move);
        expect(table.state).toStrictEqual(reference.state);
        for (const viewer of [null, ...Array(players).keys()])
          expect(table.view(viewer)).toEqual(reference.view(viewer));
      }
      expect(table.outcome).not.toBeNull();
    }
    expect(moves.filter((move) => !played.has(move) && move !== "take(10)")).toEqual([]);
  });
});
