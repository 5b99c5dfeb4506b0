import type { Game } from "../game.js";
import { type BoardgameState } from "./engine.js";
export interface BoardgameSettings<G = any> {
    players: {
        min: number;
        max: number;
    };
    scores: (gameover: any, state: BoardgameState<G>) => number[];
    name?: string;
    title?: string;
    options?: object;
    enumerate?: boolean;
}
export declare function fromBoardgameIO<G = any>(game: object, settings: BoardgameSettings<G>): Game<BoardgameState<G>, BoardgameState<unknown>, any>;
