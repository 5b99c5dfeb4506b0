import type { Random } from "../game.js";
export type Draw = number | readonly [bound: number, number: number];
export declare class Chance {
    seed: number;
    readonly random: Random;
    constructor(seed: number, draws?: readonly Draw[]);
    finish(): void;
}
