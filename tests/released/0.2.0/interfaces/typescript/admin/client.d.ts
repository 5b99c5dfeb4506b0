import type { Turnhall } from "../client.js";
import { GameAdminService, PlayerAdminService } from "../generated/turnhall/v1/admin_pb.js";
import { FeedAdminService } from "../generated/turnhall/v1/feed_pb.js";
import { ModerationAdminService } from "../generated/turnhall/v1/moderation_pb.js";
import { TournamentAdminService } from "../generated/turnhall/v1/tournament_admin_pb.js";
import { type ServiceClient } from "../service.js";
export interface TurnhallAdminOptions {
    url: string | URL;
    adminKey: string;
}
export interface StaffOptions {
    staff: Turnhall;
}
export declare class TurnhallAdmin {
    readonly players: ServiceClient<typeof PlayerAdminService>;
    readonly moderation: ServiceClient<typeof ModerationAdminService>;
    readonly games: ServiceClient<typeof GameAdminService>;
    readonly tournaments: ServiceClient<typeof TournamentAdminService>;
    readonly feed: ServiceClient<typeof FeedAdminService>;
    constructor(options: TurnhallAdminOptions | StaffOptions);
}
