import { type Tournament, TournamentState } from "@turnhall/sdk";
import { Link } from "wouter";
import { client, required } from "../api/client";
import { inviteQuery } from "../api/inviteQuery";
import { GameTitle } from "../catalog/GameTitle";
import { gameTerms } from "../catalog/terms";
import { StageBadge } from "../tournaments/StageBadge";
import { formatLabel } from "../tournaments/words";
import { Card } from "../ui/Page";
import { Time } from "../ui/Time";
import { Act } from "./Act";
import { useList, useOne } from "./data";
import { Filters, useFilter } from "./Filters";
import { Games } from "./Games";
import { Listing } from "./Listing";
import { ConsolePage, Facts, OpenById, pathOf, Subject, Who } from "./parts";
import { staff } from "./staff";

const { OPEN, RUNNING, FINISHED, CANCELLED } = TournamentState;
const STATES: Partial<Record<string, TournamentState>> = {
  open: OPEN,
  running: RUNNING,
  finished: FINISHED,
  cancelled: CANCELLED,
};
const options = { "": "Any", open: "Open", running: "Running", finished: "Finished", cancelled: "Cancelled" };

export function TournamentsPage() {
  const state = STATES[useFilter()("state")];
  return (
    <ConsolePage title="Tournaments">
      <div className="row">
        <Filters filters={{ state: { label: "State", options } }} />
        <OpenById kind="tournaments" label="Any tournament’s id" />
      </div>
      <Listing
        title="Public tournaments"
        rows={useList(client.tournaments.listTournaments, "tournaments", { state })}
        empty="No tournaments"
        keyOf={({ id }) => id}
        columns={{
          Name: ({ id, name }) => (
            <Link href={pathOf("tournaments", id)}>
              <bdi>{name}</bdi>
            </Link>
          ),
          Game: ({ gameType }) => <GameTitle gameType={gameType} />,
          Organiser: ({ organiserId }) => <Who id={organiserId} />,
          Entrants: ({ entrantCount }) => entrantCount,
          State: (tournament) => <StageBadge tournament={tournament} />,
          Created: ({ createTime }) => <Time at={createTime} />,
        }}
      />
    </ConsolePage>
  );
}

export function TournamentPage({ id: tournamentId }: { id: string }) {
  const query = useOne(tournamentId, async () =>
    required((await staff.tournaments.getAnyTournament({ tournamentId })).tournament),
  );
  return (
    <Subject query={query} noun="Tournament" title={({ name }) => name}>
      {(tournament) => (
        <>
          <Card title="About" actions={<StageBadge tournament={tournament} />}>
            <Facts of={factsOf(tournament)} />
            {[OPEN, RUNNING].includes(tournament.state) && (
              <div className="row">
                <Act
                  label="Cancel the tournament"
                  title="Cancel this tournament?"
                  act={() => staff.tournaments.cancelAnyTournament({ tournamentId })}
                >
                  It ends with no winner, and its games under way are aborted. This cannot be undone.
                </Act>
              </div>
            )}
          </Card>
          <Games title="Games" tournamentId={tournamentId} />
        </>
      )}
    </Subject>
  );
}

function factsOf(tournament: Tournament) {
  return {
    Game: <GameTitle gameType={tournament.gameType} />,
    Terms: `${formatLabel(tournament)} · ${gameTerms(tournament)}${tournament.private ? " · Private" : ""}`,
    Organiser: <Who id={tournament.organiserId} />,
    Entrants: `${tournament.entrantCount} of ${tournament.maxEntrants}`,
    Created: <Time at={tournament.createTime} />,
    Id: <code>{tournament.id}</code>,
    "See also": <Link href={`/tournaments/${tournament.id}${inviteQuery(tournament)}`}>Standings and rounds</Link>,
  };
}
