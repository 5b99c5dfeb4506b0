import type { Player } from "@turnhall/sdk";
import { Link } from "wouter";
import { Card } from "../ui/Page";
import { Time } from "../ui/Time";
import { Audit } from "./Audit";
import { Games } from "./Games";
import { Listing } from "./Listing";
import { Facts, Subject } from "./parts";
import { AccountActions, Sanctions, useAnyPlayer, VoidAllGames } from "./PlayerActions";
import { PlayerBadges, sanctionFacts } from "./Players";
import { Reports } from "./Reports";

export function PlayerPage({ id }: { id: string }) {
  return (
    <Subject query={useAnyPlayer(id)} noun="Player" title={(player) => player?.name ?? "Deleted player"}>
      {/* The address may have an external id. */}
      {(player) => <Details playerId={player?.id ?? id} player={player} />}
    </Subject>
  );
}

function Details({ playerId, player }: { playerId: string; player: Player | null }) {
  return (
    <>
      <Card title="Account" actions={player && <PlayerBadges player={player} />}>
        <Facts of={{ Id: <code>{playerId}</code>, ...(player && accountFacts(player)) }} />
        <Sanctions playerId={playerId} player={player}>
          <VoidAllGames playerId={playerId} />
          {player && <AccountActions player={player} />}
        </Sanctions>
      </Card>
      {player && (
        <Listing
          title="Ratings"
          rows={player.ratings}
          empty="No rated games"
          keyOf={({ ratingPool }) => ratingPool}
          columns={{
            Pool: ({ ratingPool }) => ratingPool,
            Rating: ({ rating }) => rating,
            Games: ({ games }) => games,
            "Won, drawn, lost": ({ wins, draws, losses }) => `${wins}, ${draws}, ${losses}`,
          }}
        />
      )}
      <Reports title="Reports about them" playerId={playerId} />
      <Games title="Games" playerId={playerId} pageSize={10} />
      <Audit title="Done to them" playerId={playerId} pageSize={10} />
    </>
  );
}

function accountFacts(player: Player) {
  return {
    "External id": player.externalId,
    Email: player.email && `${player.email}${player.emailVerified ? "" : " (not verified)"}`,
    Joined: <Time at={player.createTime} />,
    "Signed in": player.lastSignInTime && <Time at={player.lastSignInTime} />,
    ...sanctionFacts(player),
    "See also": (
      <span className="row">
        <Link href={`/players/${player.id}`}>Their profile</Link>
        {player.role && <Link href={`/console/audit?actorId=${player.id}`}>What they have done</Link>}
      </span>
    ),
  };
}
