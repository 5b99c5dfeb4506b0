import type { Random } from "../game.js";

/** What `below` is to give: a number or, as in a transcript, the bound and the number. */
export type Draw = number | readonly [bound: number, number: number];

/** The chance of one call: the given draws, or else numbers from the seed. */
export class Chance {
  seed: number;
  readonly #left: Draw[] | undefined;

  readonly random: Random = {
    below: (bound) => this.#below(bound),
    die: (sides) => this.#below(sides) + 1,
    shuffle: <Item>(items: readonly Item[]) => {
      const order = [...items];
      for (let last = order.length - 1; last > 0; last--) {
        const other = this.#below(last + 1);
        [order[last], order[other]] = [order[other] as Item, order[last] as Item];
      }
      return order;
    },
  };

  constructor(seed: number, draws?: readonly Draw[]) {
    this.seed = seed;
    this.#left = draws && [...draws];
  }

  finish(): void {
    if (this.#left?.length) throw new Error(`The rules left ${this.#left.length} of the draws unused.`);
  }

  #below(bound: number): number {
    if (!Number.isInteger(bound) || bound < 1 || bound >= 2 ** 32) {
      throw new RangeError(`random needs a whole number from 1 to 2 ** 32 - 1, and was given ${bound}.`);
    }
    if (bound === 1) return 0;
    if (!this.#left) return Math.floor(this.#fraction() * bound);
    const draw = this.#left.shift();
    if (draw === undefined) throw new Error(`The rules ask for a number below ${bound}, and the draws have run out.`);
    const [asked, number] = typeof draw === "number" ? [bound, draw] : draw;
    if (asked === bound && Number.isInteger(number) && number >= 0 && number < bound) return number;
    throw new Error(`The rules ask for a number below ${bound}, and the next draw is ${JSON.stringify(draw)}.`);
  }

  /** A counter, through MurmurHash3's final mix. */
  #fraction(): number {
    let bits = (this.seed = (this.seed + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }
}
