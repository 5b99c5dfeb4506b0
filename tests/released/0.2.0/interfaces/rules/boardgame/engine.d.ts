import type { Random } from "../game.js";
import { type Ctx, type Definition, type State } from "./library.js";
import type { Call } from "./moves.js";
export interface BoardgameState<G = unknown> {
    G: G;
    ctx: Ctx;
    plugins?: Record<string, {
        data?: unknown;
    }>;
}
export declare function createEngine(definition: Definition): {
    flow: {
        ctx: (numPlayers: number) => Ctx;
        init: (state: State) => State;
        moveNames: string[];
        moveMap: Record<string, {
            redact?: unknown;
        }>;
        enabledEventNames: string[];
        getMove: (ctx: Ctx, name: string, playerID: string) => unknown;
        processMove: (state: State, payload: import("./library.js").Action["payload"]) => State;
    };
    setup(numPlayers: number, setupData: unknown, random: Random): BoardgameState;
    play(state: BoardgameState, playerID: string, call: Call, random: Random): BoardgameState | undefined;
    view(state: BoardgameState, playerID: string | null): BoardgameState;
};
