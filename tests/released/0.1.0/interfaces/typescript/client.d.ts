import { type ConnectionState } from "./connection.js";
import { type FollowGameRequest, type GameView } from "./follow.js";
import { AccountService } from "./generated/turnhall/v1/account_pb.js";
import { AiService } from "./generated/turnhall/v1/ai_pb.js";
import { GameService } from "./generated/turnhall/v1/game_service_pb.js";
import { MatchmakingService } from "./generated/turnhall/v1/matchmaking_pb.js";
import { TournamentService } from "./generated/turnhall/v1/tournament_pb.js";
import type { Socket } from "./link.js";
import { type ServiceClient, type StreamOptions } from "./service.js";
import { type SessionStorage, type SignedIn } from "./sessions.js";
import type { Store } from "./store.js";
export interface TurnhallOptions {
    url: string | URL;
    storage?: SessionStorage;
    WebSocket?: new (url: string) => Socket;
}
export declare class Turnhall {
    readonly accounts: ServiceClient<typeof AccountService>;
    readonly games: ServiceClient<typeof GameService>;
    readonly matchmaking: ServiceClient<typeof MatchmakingService>;
    readonly ai: ServiceClient<typeof AiService>;
    readonly tournaments: ServiceClient<typeof TournamentService>;
    readonly connection: Store<ConnectionState>;
    readonly session: Store<SignedIn | undefined>;
    constructor(options: TurnhallOptions);
    followGame(request: FollowGameRequest, options?: StreamOptions): AsyncIterable<GameView>;
    serverNow(): number;
    close(): void;
}
