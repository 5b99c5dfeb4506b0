import { baseUrl } from "../address.js";
import type { Turnhall } from "../client.js";
import { GameAdminService, PlayerAdminService } from "../generated/turnhall/v1/admin_pb.js";
import { FeedAdminService } from "../generated/turnhall/v1/feed_pb.js";
import { ModerationAdminService } from "../generated/turnhall/v1/moderation_pb.js";
import { TournamentAdminService } from "../generated/turnhall/v1/tournament_admin_pb.js";
import { channels, serviceClient, type Channel, type ServiceClient } from "../service.js";
import { AdminChannel } from "./channel.js";

export interface TurnhallAdminOptions {
  /** The server's address, such as `http://127.0.0.1:8080`. */
  url: string | URL;
  /** The server's `--admin-key`. Never put it in a player's app. */
  adminKey: string;
}

export interface StaffOptions {
  /** The client of a moderator or an admin. Calls use its connection and whichever session it has. */
  staff: Turnhall;
}

/** The admin calls, for a game's own backend or for staff. It has nothing of its own to close. */
export class TurnhallAdmin {
  readonly players: ServiceClient<typeof PlayerAdminService>;
  readonly moderation: ServiceClient<typeof ModerationAdminService>;
  readonly games: ServiceClient<typeof GameAdminService>;
  readonly tournaments: ServiceClient<typeof TournamentAdminService>;
  readonly feed: ServiceClient<typeof FeedAdminService>;

  constructor(options: TurnhallAdminOptions | StaffOptions) {
    const channel = "staff" in options ? staffChannel(options) : keyChannel(options);
    this.players = serviceClient(PlayerAdminService, channel);
    this.moderation = serviceClient(ModerationAdminService, channel);
    this.games = serviceClient(GameAdminService, channel);
    this.tournaments = serviceClient(TournamentAdminService, channel);
    this.feed = serviceClient(FeedAdminService, channel);
  }
}

function keyChannel({ url, adminKey }: TurnhallAdminOptions): Channel {
  // Left to `fetch`, a key that fits no header would look like an outage, and be quoted in the error.
  if (typeof adminKey !== "string" || !/^[ -~]+$/.test(adminKey.trim())) {
    throw new TypeError("`adminKey` must be the server's --admin-key: one line of ASCII.");
  }
  return new AdminChannel(baseUrl(url, "http"), adminKey.trim());
}

function staffChannel({ staff }: StaffOptions): Channel {
  const channel = channels.get(staff);
  if (!channel) throw new TypeError("`staff` must be a Turnhall client.");
  return channel;
}
