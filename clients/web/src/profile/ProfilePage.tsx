import "./profile.css";
import { type Player, TurnhallError } from "@turnhall/sdk";
import { useParams, useSearchParams } from "wouter";
import { useDoors } from "../account/returnPath";
import { client, required } from "../api/client";
import { useMyId } from "../api/session";
import { useQuery } from "../api/useQuery";
import { LinkButton } from "../ui/Button";
import { Page } from "../ui/Page";
import { ErrorState, Loading } from "../ui/States";
import { Time } from "../ui/Time";
import { History } from "./History";
import { Ratings } from "./Ratings";

export default function ProfilePage() {
  const playerId = useParams<{ id: string }>().id;
  const query = useQuery(playerId, async (signal) =>
    required((await client.accounts.getPlayer({ playerId }, { signal })).player),
  );
  if (query.data) return <Profile player={query.data} />;
  if (!query.error) return <Loading />;
  if (query.error instanceof TurnhallError && query.error.reason === "PLAYER_NOT_FOUND") {
    return (
      <Page title="No such player" width="narrow">
        <p className="muted">The account may have been deleted, or the link mistyped.</p>
        <LinkButton href="/leaderboards">See the leaderboards</LinkButton>
      </Page>
    );
  }
  return (
    <Page title="Profile">
      <ErrorState error={query.error} retry={query.reload} />
    </Page>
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
      <LinkButton href="/import">Import games</LinkButton>
      <LinkButton href="/settings">Settings</LinkButton>
    </>
  );
  const challenge = !player.banned && (
    <LinkButton href={`/?invite=${player.id}`} variant="primary" icon="bolt">
      Challenge
    </LinkButton>
  );

  return (
    <Page title={player.name} width="medium" actions={isMe ? own : challenge}>
      <p className="row muted small profile-facts">
        {player.guest && <span className="badge">Guest</span>}
        {player.banned && <span className="badge bad">Banned</span>}
        <span>
          Joined <Time at={player.createTime} /> · Last signed in <Time at={player.lastSignInTime} />
        </span>
      </p>
      {chosen && (
        <Ratings
          playerId={player.id}
          ratings={ratings}
          chosen={chosen}
          onChoose={(pool) => setQuery({ pool }, { replace: true })}
        />
      )}
      <History playerId={player.id} ratingPool={chosen?.ratingPool} />
    </Page>
  );
}
