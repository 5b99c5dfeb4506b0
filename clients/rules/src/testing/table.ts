import type { Game, Outcome } from "../game.js";
import { Chance, type Draw } from "./chance.js";
import { toJson } from "./json.js";
import { sealed } from "./sealed.js";

export type { Draw };

const MOST_MOVE_BYTES = 4096;

/** A move that the server would turn down. Anything else that `play` throws is a fault in the rules. */
export class Refusal extends Error {
  override name = "Refusal";
}

export interface Start<Options> {
  /** The number of seats. The default is the fewest. */
  players?: number;
  /** Those left out get the schema's defaults. */
  options?: Partial<Options>;
  /** For all chance that is not given as draws. */
  seed?: number;
  /** All the chance of the set-up. */
  draws?: readonly Draw[];
}

interface Transcript<Options> {
  players: string[];
  options?: Partial<Options>;
  draws?: Draw[];
  steps: { seat: number; move: string; draws?: Draw[] }[];
}

/** One game, refereed as the server would. */
export class Table<State, View, Options> {
  readonly #game: Game<State, View, Options>;
  #json: string;
  #seed: number;

  constructor(game: Game<State, View, Options>, start: Start<Options> = {}) {
    const { min, max } = game.players;
    const { players = min, seed = 0, draws } = start;
    if (players < min || players > max) throw new RangeError(`The game is for ${min} to ${max}, not ${players}.`);
    const options = { ...defaults(game.options), ...structuredClone(start.options) } as Options;
    const chance = new Chance(seed, draws);
    const state = sealed(() => game.setup({ players, options, random: chance.random }));
    chance.finish();
    this.#game = game;
    this.#json = toJson(state, "state");
    this.#seed = chance.seed;
  }

  /** Plays the text of an admin's export to its end, or for a number of moves. */
  static replay<State, View, Options>(game: Game<State, View, Options>, transcript: string, moves = Infinity) {
    const { players, options, draws, steps } = JSON.parse(transcript) as Transcript<Options>;
    if (!draws) throw new Error("This export has only what one viewer saw. An admin can export the whole record.");
    const table = new Table(game, { players: players.length, options, draws });
    for (const step of steps.slice(0, moves)) table.play(step.seat, step.move, step.draws ?? []);
    return table;
  }

  /** A copy. Assign to it to test a position without playing up to it. */
  get state(): State {
    return JSON.parse(this.#json) as State;
  }

  set state(state: State) {
    this.#json = toJson(state, "state");
  }

  get outcome(): Outcome | null {
    return sealed(() => this.#game.outcome(this.state)) ?? null;
  }

  get movers(): number[] {
    return this.outcome ? [] : [...sealed(() => this.#game.movers(this.state))];
  }

  /** Empty for a seat that is no mover, and in a game without `legalMoves`. */
  legalMoves(seat: number): string[] {
    return this.movers.includes(seat) ? [...(sealed(() => this.#game.legalMoves?.(this.state, seat)) ?? [])] : [];
  }

  /** What a seat sees, or a spectator if `seat` is null. */
  view(seat: number | null): View {
    const view = sealed(() => (this.#game.view ? this.#game.view(this.state, seat) : this.state));
    return JSON.parse(toJson(view, "view")) as View;
  }

  /** What a viewer would see of a move, if it were played now. */
  viewMove(seat: number, move: string, viewer: number | null): string {
    if (viewer === seat || !this.#game.view) return move;
    return sealed(() => this.#game.viewMove?.(this.state, { seat, move }, viewer)) ?? "?";
  }

  /** Plays a move, with `draws` as all its chance if they are given. If it throws, nothing has changed. */
  play(seat: number, text: string, draws?: readonly Draw[]): void {
    const move = text.trim();
    if (this.outcome) refuse("The game is over.");
    if (!this.movers.includes(seat)) refuse(`It is not the turn of seat ${seat}.`);
    if (!move || move === "?" || new TextEncoder().encode(move).length > MOST_MOVE_BYTES) refuse("That is no move.");
    if (this.#game.legalMoves && !this.legalMoves(seat).includes(move)) refuse(`${move} is not a legal move.`);
    const [state, chance] = [this.state, new Chance(this.#seed, draws)];
    sealed(() => this.#game.play(state, { seat, move, random: chance.random, refuse }));
    chance.finish();
    this.state = state;
    this.#seed = chance.seed;
  }
}

function refuse(why: string): never {
  throw new Refusal(why);
}

function defaults(schema: { properties?: Record<string, { default?: unknown }> } = {}): object {
  const properties = Object.entries(schema.properties ?? {}).filter(([, property]) => "default" in property);
  return Object.fromEntries(properties.map(([name, property]) => [name, structuredClone(property.default)]));
}
