import type { Player, Sanction } from "@turnhall/sdk";
import type { PagedList } from "../api/usePagedList";
import { capitalize } from "../catalog/words";
import { Empty } from "../ui/States";
import { Time } from "../ui/Time";
import { useList } from "./data";
import { Filters, useFilter } from "./Filters";
import { Listing } from "./Listing";
import { ConsolePage, Who } from "./parts";
import { staff } from "./staff";

export function PlayersPage() {
  const query = useFilter()("query");
  return (
    <ConsolePage title="Players">
      <Filters filters={{ query: { label: "Name, email or id" } }} submit="Search" />
      {query ? (
        <Found query={query} />
      ) : (
        <Empty title="Search for a player">The start of a name will do. An email or an id must be whole.</Empty>
      )}
    </ConsolePage>
  );
}

function Found({ query }: { query: string }) {
  return (
    <Players title="Found" empty="Nobody matches" rows={useList(staff.players.findPlayers, "players", { query })} />
  );
}

export function StaffPage() {
  return (
    <ConsolePage title="Staff">
      <p className="muted">An admin gives or takes a role on the player’s page.</p>
      <Players title="Moderators and admins" empty="Nobody" rows={useList(staff.moderation.listStaff, "players", {})} />
    </ConsolePage>
  );
}

function Players(props: { title: string; empty: string; rows: PagedList<Player> }) {
  return (
    <Listing
      {...props}
      keyOf={({ id }) => id}
      columns={{
        Name: ({ id, name }) => <Who id={id} name={name} />,
        Account: (player) => <PlayerBadges player={player} />,
        Joined: ({ createTime }) => <Time at={createTime} />,
        "Signed in": ({ lastSignInTime }) => <Time at={lastSignInTime} />,
      }}
    />
  );
}

export function PlayerBadges({ player: { role, guest, externalId, mute, ban } }: { player: Player }) {
  return (
    <span className="row">
      {role && <span className="badge good">{capitalize(role)}</span>}
      {!role && <span className="badge">{guest ? "Guest" : externalId ? "External" : "Registered"}</span>}
      {mute && <span className="badge warning">Muted</span>}
      {ban && <span className="badge bad">Banned</span>}
    </span>
  );
}

export function sanctionFacts({ mute, ban }: Player) {
  const terms = ({ reason, endTime }: Sanction) => (
    <>
      <bdi>{reason || "No reason given"}</bdi>{" "}
      <span className="muted">
        (
        {endTime ? (
          <>
            ends <Time at={endTime} />
          </>
        ) : (
          "until it is lifted"
        )}
        )
      </span>
    </>
  );
  return { Mute: mute && terms(mute), Ban: ban && terms(ban) };
}
