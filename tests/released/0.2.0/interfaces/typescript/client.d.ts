import { type ConnectionState } from "./connection.js";
import { type FollowGameRequest, type GameView, type PlayMoveRequest } from "./follow.js";
import { AccountService } from "./generated/turnhall/v1/account_pb.js";
import { AiService } from "./generated/turnhall/v1/ai_pb.js";
import { CommunityService } from "./generated/turnhall/v1/community_pb.js";
import { GameService } from "./generated/turnhall/v1/game_service_pb.js";
import { MatchmakingService } from "./generated/turnhall/v1/matchmaking_pb.js";
import { SignInService } from "./generated/turnhall/v1/sign_in_pb.js";
import { TournamentService } from "./generated/turnhall/v1/tournament_pb.js";
import type { Socket } from "./link.js";
import { type CallOptions, type ServiceClient, type StreamOptions } from "./service.js";
import { type SessionGrant, type SignedIn } from "./sessions.js";
import { type SessionStorage } from "./storage.js";
import type { Store } from "./store.js";
export interface TurnhallOptions {
    url: string | URL;
    storage?: SessionStorage;
    WebSocket?: new (url: string) => Socket;
}
export declare class Turnhall {
    readonly accounts: ServiceClient<typeof AccountService>;
    readonly signIns: ServiceClient<typeof SignInService>;
    readonly community: ServiceClient<typeof CommunityService>;
    readonly games: ServiceClient<typeof GameService>;
    readonly matchmaking: ServiceClient<typeof MatchmakingService>;
    readonly ai: ServiceClient<typeof AiService>;
    readonly tournaments: ServiceClient<typeof TournamentService>;
    readonly connection: Store<ConnectionState>;
    readonly session: Store<SignedIn | undefined>;
    readonly ready: Promise<void>;
    constructor(options: TurnhallOptions);
    followGame(request: FollowGameRequest, options?: StreamOptions): AsyncIterable<GameView>;
    playMove(request: PlayMoveRequest, options?: CallOptions): Promise<number>;
    serverNow(): number;
    signIn({ player, session }: SessionGrant): Promise<void>;
    signOut(): Promise<void>;
    accessToken(): string | undefined;
    close(): void;
}
