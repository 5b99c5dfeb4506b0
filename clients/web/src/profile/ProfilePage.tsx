import "./profile.css";
import type { Player } from "@turnhall/sdk";
import { useParams, useSearchParams } from "wouter";
import { useDoors } from "../account/returnPath";
import { client, required } from "../api/client";
import { useMyId } from "../api/session";
import { useQuery } from "../api/useQuery";
import { ReportOrBlock } from "../community/ReportOrBlock";
import { LinkButton } from "../ui/Button";
import { Page } from "../ui/Page";
import { Empty } from "../ui/States";
import { Time } from "../ui/Time";
import { type DeadEnds, Unavailable } from "../ui/Unavailable";
import { History } from "./History";
import { Ratings } from "./Ratings";

const DEAD_ENDS: DeadEnds = {
  PLAYER_NOT_FOUND: { title: "No such player", advice: "The account may have been deleted, or the link mistyped." },
};

export default function ProfilePage() {
  const playerId = useParams<{ id: string }>().id;
  const query = useQuery(playerId, async (signal) =>
    required((await client.accounts.getPlayer({ playerId }, { signal })).player),
  );
  if (query.data) return <Profile player={query.data} />;
  return (
    <Unavailable query={query} title="Profile" deadEnds={DEAD_ENDS}>
      <LinkButton href="/leaderboards">See the leaderboards</LinkButton>
    </Unavailable>
  );
}

function Profile({ player }: { player: Player }) {
  const isMe = useMyId() === player.id;
  const doors = useDoors();
  const [query, setQuery] = useSearchParams();
  const ratings = player.ratings.toSorted((one, other) => other.games - one.games);
  const chosen = ratings.find(({ ratingPool }) => ratingPool === query.get("pool")) ?? ratings[0];

  const own = (
    <>
      {player.guest && (
        <LinkButton href={doors.register} variant="primary">
          Create an account
        </LinkButton>
      )}
      <LinkButton href="/settings">Settings</LinkButton>
    </>
  );
  const theirs = (
    <>
      <ReportOrBlock playerIds={[player.id]} />
      {!player.banned && (
        <LinkButton href={`/?invite=${player.id}`} variant="primary" icon="bolt">
          Challenge
        </LinkButton>
      )}
    </>
  );

  return (
    <Page title={player.name} width="medium" actions={isMe ? own : theirs}>
      <p className="row muted small profile-facts">
        {player.guest && <span className="badge">Guest</span>}
        {player.banned && <span className="badge bad">Banned</span>}
        <span>
          Joined <Time at={player.createTime} /> · Last signed in <Time at={player.lastSignInTime} />
        </span>
      </p>
      {chosen ? (
        <Ratings
          playerId={player.id}
          ratings={ratings}
          chosen={chosen}
          onChoose={(pool) => setQuery({ pool }, { replace: true })}
        />
      ) : (
        <div className="card flush">
          <Empty title="No rating yet">Statistics and a rating chart begin with the first rated game.</Empty>
        </div>
      )}
      <History playerId={player.id} ratingPool={chosen?.ratingPool} />
    </Page>
  );
}
