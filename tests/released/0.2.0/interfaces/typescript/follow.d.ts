import type { GameEvent } from "./generated/turnhall/v1/game_event_pb.js";
import { type Game, type Presence, type SeatRatingChange } from "./generated/turnhall/v1/game_pb.js";
import type { GameService } from "./generated/turnhall/v1/game_service_pb.js";
import type { ServiceClient, StreamOptions } from "./service.js";
export interface GameView {
    game: Game;
    presence?: Presence;
    event?: GameEvent;
    ratingChanges?: SeatRatingChange[];
}
export interface FollowGameRequest {
    gameId: string;
    inviteCode?: string;
    includeLegalMoves?: boolean;
    seat?: number;
}
export interface PlayMoveRequest {
    gameId: string;
    moveNumber: number;
    move: string;
    expectedSequence?: number;
    seat?: number;
    requestId?: string;
}
export declare function applyGameEvent(game: Game, event: GameEvent): Game | undefined;
export declare function followGame(games: ServiceClient<typeof GameService>, request: FollowGameRequest, options: StreamOptions): AsyncGenerator<GameView>;
