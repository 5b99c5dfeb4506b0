import type { Game, Outcome } from "../game.js";
import { type Draw } from "./chance.js";
export type { Draw };
export declare class Refusal extends Error {
    name: string;
}
export interface Start<Options> {
    players?: number;
    options?: Partial<Options>;
    seed?: number;
    draws?: readonly Draw[];
}
export declare class Table<State, View, Options> {
    constructor(game: Game<State, View, Options>, start?: Start<Options>);
    static replay<State, View, Options>(game: Game<State, View, Options>, transcript: string, moves?: number): Table<State, View, Options>;
    get state(): State;
    set state(state: State);
    get outcome(): Outcome | null;
    get movers(): number[];
    legalMoves(seat: number): string[];
    view(seat: number | null): View;
    viewMove(seat: number, move: string, viewer: number | null): string;
    play(seat: number, text: string, draws?: readonly Draw[]): void;
}
