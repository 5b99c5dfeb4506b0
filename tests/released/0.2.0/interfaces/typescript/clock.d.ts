import type { Game } from "./generated/turnhall/v1/game_pb.js";
export declare class ServerClock {
    hear(serverTimeMs: number): void;
    now(): number;
}
export declare function remainingMs(game: Game, seat: number, serverNowMs: number): number | undefined;
