import { baseUrl } from "../address.js";
import { GameAdminService, PlayerAdminService } from "../generated/turnhall/v1/admin_pb.js";
import { FeedAdminService } from "../generated/turnhall/v1/feed_pb.js";
import { TournamentAdminService } from "../generated/turnhall/v1/tournament_admin_pb.js";
import { serviceClient, type ServiceClient } from "../service.js";
import { AdminChannel } from "./channel.js";

export interface TurnhallAdminOptions {
  /** The server's address, such as `http://127.0.0.1:8080`. */
  url: string | URL;
  /** The server's `--admin-key`. Never put it in a player's app. */
  adminKey: string;
}

/** The admin calls, for a game's own backend. It uses `fetch`, so there is nothing to close. */
export class TurnhallAdmin {
  readonly players: ServiceClient<typeof PlayerAdminService>;
  readonly games: ServiceClient<typeof GameAdminService>;
  readonly tournaments: ServiceClient<typeof TournamentAdminService>;
  readonly feed: ServiceClient<typeof FeedAdminService>;

  constructor({ url, adminKey }: TurnhallAdminOptions) {
    // Left to `fetch`, a key that fits no header would look like an outage, and be quoted in the error.
    if (typeof adminKey !== "string" || !/^[ -~]+$/.test(adminKey.trim())) {
      throw new TypeError("`adminKey` must be the server's --admin-key: one line of ASCII.");
    }
    const channel = new AdminChannel(baseUrl(url, "http"), adminKey.trim());
    this.players = serviceClient(PlayerAdminService, channel);
    this.games = serviceClient(GameAdminService, channel);
    this.tournaments = serviceClient(TournamentAdminService, channel);
    this.feed = serviceClient(FeedAdminService, channel);
  }
}
