import "./list.css";
import { type Tournament, TournamentState } from "@turnhall/sdk";
import { Link, useSearchParams } from "wouter";
import { useMyId } from "../api/session";
import { count } from "../catalog/words";
import { useGameSummary } from "../listing/GameRow";
import { LinkButton } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { Card, Page } from "../ui/Page";
import { Paged } from "../ui/States";
import { Tabs } from "../ui/Tabs";
import { Time } from "../ui/Time";
import { type TournamentFilter, useTournamentList } from "./live";
import { tournamentPath } from "./paths";
import { StageBadge } from "./StageBadge";
import { formatLabel } from "./words";

const TABS = [
  { value: "all", label: "All" },
  { value: "mine", label: "Yours" },
];

export default function TournamentsPage() {
  const myId = useMyId();
  const [query, setQuery] = useSearchParams();
  const tab = myId && query.get("view") === "mine" ? "mine" : "all";

  const lists = (
    <div key={tab} className="stack">
      {tab === "all" ? (
        <>
          <List title="Open for entries" filter={{ state: TournamentState.OPEN }} empty="None is open now." />
          <List title="Being played" filter={{ state: TournamentState.RUNNING }} empty="None is being played now." />
          <List title="Finished" filter={{ state: TournamentState.FINISHED }} empty="None has finished yet." />
        </>
      ) : (
        <>
          <List title="Entered" filter={{ playerId: myId }} empty="You have not entered any." />
          <List title="Organised" filter={{ organiserId: myId }} empty="You have not organised any." />
        </>
      )}
    </div>
  );
  const create = (
    <LinkButton href="/tournaments/new" variant="primary" icon="plus">
      Create
    </LinkButton>
  );

  return (
    <Page title="Tournaments" width="medium" actions={create}>
      {myId ? (
        <Tabs label="Tournaments" tabs={TABS} value={tab} onChange={(view) => setQuery({ view }, { replace: true })}>
          {lists}
        </Tabs>
      ) : (
        lists
      )}
    </Page>
  );
}

interface ListProps {
  title: string;
  filter: TournamentFilter;
  empty: string;
}

function List({ title, filter, empty }: ListProps) {
  const list = useTournamentList(filter);
  return (
    <Card title={title} flush>
      <Paged list={list} empty={<p className="muted tournaments-none">{empty}</p>}>
        {(tournaments) => (
          <ul>
            {tournaments.map((tournament) => (
              <Row key={tournament.id} tournament={tournament} />
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}

function Row({ tournament }: { tournament: Tournament }) {
  const { name, state, entrantCount, startTime, endTime } = tournament;
  const verb = endTime ? "Ended" : state === TournamentState.OPEN ? "Starts" : "Began";
  return (
    <li>
      <Link className="game-row tournament-row" href={tournamentPath(tournament)}>
        <Icon name="trophy" />
        <span className="game-row-text">
          <strong>
            <bdi>{name}</bdi>
          </strong>
          <span className="muted small">
            {formatLabel(tournament)} · {useGameSummary(tournament)}
          </span>
          <span className="muted small">
            {count(entrantCount, "player")}
            {tournament.private && " · Private"}
            {(endTime ?? startTime) && ` · ${verb} `}
            <Time at={endTime ?? startTime} />
          </span>
        </span>
        <StageBadge tournament={tournament} />
      </Link>
    </li>
  );
}
