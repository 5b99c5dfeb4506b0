import { type Action, type Processed, type State } from "./library.js";
export declare function createShortcut(game: Processed, random: object): {
    setup(numPlayers: number, setupData: unknown): State;
    play({ G, ctx }: Omit<State, "plugins">, payload: Action["payload"]): State | undefined;
};
