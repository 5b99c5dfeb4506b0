import "./tournament.css";
import { type Tournament, TurnhallError } from "@turnhall/sdk";
import { useParams, useSearchParams } from "wouter";
import { client } from "../api/client";
import { useMyId } from "../api/session";
import { useStream } from "../api/useStream";
import { useGameSummary } from "../listing/GameRow";
import { LinkButton } from "../ui/Button";
import { Page } from "../ui/Page";
import { ErrorState, Loading } from "../ui/States";
import { Tabs } from "../ui/Tabs";
import { About } from "./About";
import { useMyEntry } from "./entry";
import { OrganiserTools } from "./OrganiserTools";
import { Bracket } from "./results/Bracket";
import { CrossTable } from "./results/CrossTable";
import { Rounds } from "./results/Rounds";
import { Standings } from "./results/Standings";
import { StageBadge } from "./StageBadge";
import { Status } from "./Status";
import { formatLabel } from "./words";

const DEAD_ENDS: Partial<Record<string, [title: string, advice: string]>> = {
  TOURNAMENT_NOT_FOUND: ["No such tournament", "The link may be mistyped."],
  TOURNAMENT_PRIVATE: ["This tournament is private", "Ask its organiser for the link that lets you in."],
};

export default function TournamentPage() {
  const tournamentId = useParams<{ id: string }>().id;
  const inviteCode = useSearchParams()[0].get("invite") ?? "";
  const { data, error, reload } = useStream(
    `${tournamentId} ${inviteCode}`,
    (signal) => client.tournaments.watchTournament({ tournamentId, inviteCode }, { signal }),
    (held: Tournament | undefined, { update }) => (update.case === "tournament" ? update.value : held),
  );
  if (data) return <TournamentView tournament={data} />;
  if (!error) return <Loading />;

  const [title, advice] = (error instanceof TurnhallError ? DEAD_ENDS[error.reason] : undefined) ?? ["Tournament"];
  return (
    <Page title={title} width="narrow">
      {advice ? <p className="muted">{advice}</p> : <ErrorState error={error} retry={reload} />}
      <LinkButton href="/tournaments">See all tournaments</LinkButton>
    </Page>
  );
}

const VIEWS = {
  bracket: { label: "Bracket", View: Bracket },
  standings: { label: "Standings", View: Standings },
  rounds: { label: "Rounds", View: Rounds },
  "cross-table": { label: "Cross table", View: CrossTable },
};

type ViewName = keyof typeof VIEWS;

function TournamentView({ tournament }: { tournament: Tournament }) {
  const [query, setQuery] = useSearchParams();
  const entry = useMyEntry(tournament);
  const isOrganiser = useMyId() === tournament.organiserId;
  const summary = useGameSummary(tournament);

  const names: [ViewName, ...ViewName[]] =
    tournament.format === "knockout" ? ["bracket", "standings", "rounds"] : ["standings", "rounds", "cross-table"];
  const view = names.find((name) => name === query.get("view")) ?? names[0];
  const { View } = VIEWS[view];
  const show = (name: ViewName) => setQuery({ ...Object.fromEntries(query), view: name }, { replace: true });

  return (
    <Page title={tournament.name}>
      <p className="row muted tournament-summary">
        <StageBadge tournament={tournament} />
        {formatLabel(tournament)} · {summary}
      </p>
      <div className="tournament">
        <div className="stack">
          <Status tournament={tournament} entry={entry} />
          {tournament.round === 0 ? (
            <Standings tournament={tournament} entry={entry} />
          ) : (
            <Tabs
              label="Results"
              tabs={names.map((value) => ({ value, label: VIEWS[value].label }))}
              value={view}
              onChange={show}
            >
              <View tournament={tournament} entry={entry} />
            </Tabs>
          )}
        </div>
        <div className="stack">
          {isOrganiser && !tournament.endTime && <OrganiserTools tournament={tournament} />}
          <About tournament={tournament} />
        </div>
      </div>
    </Page>
  );
}
