import { type Standing, type Tournament, TournamentState } from "@turnhall/sdk";
import { useState } from "react";
import { client } from "../../api/client";
import { usePlayer } from "../../api/players";
import { useMyId } from "../../api/session";
import { botName } from "../../catalog/words";
import { Rank } from "../../leaderboards/Rank";
import { IconButton } from "../../ui/Button";
import { classes } from "../../ui/classes";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { Empty, Paged } from "../../ui/States";
import type { Entry } from "../entry";
import { standingPages, useLiveList } from "../live";
import { pointsLabel, tieBreak } from "../words";
import { EntrantName } from "./EntrantName";
import { Scroller } from "./Scroller";

const WITHDRAWALS: Partial<Record<string, string>> = { removed: "Removed", absent: "Absent" };

/** The entrants: by seed before the first round, and then by rank. */
export function Standings({ tournament, entry }: { tournament: Tournament; entry: Entry | undefined }) {
  const list = useLiveList(tournament, "standings", standingPages(tournament), tournament.standings);
  const mayRemove = useMyId() === tournament.organiserId && !tournament.endTime;
  const hasBegun = tournament.round > 0;
  const tieBreaks = hasBegun ? tournament.tieBreaks.map(tieBreak) : [];
  const mine = entry?.standing;

  const row = (standing: Standing) => (
    <tr key={standing.entrantId} className={classes(standing.entrantId === mine?.entrantId && "mine")}>
      <td className="rank-cell">
        <Rank rank={hasBegun ? standing.rank : standing.seed} medals={tournament.state === TournamentState.FINISHED} />
      </td>
      <th scope="row" className="entrant-cell">
        <EntrantName tournament={tournament} entrant={standing} />{" "}
        {!standing.bot && <span className="player-rating">{standing.rating}</span>}{" "}
        {standing.withdrawal && <span className="badge">{WITHDRAWALS[standing.withdrawal] ?? "Withdrew"}</span>}
      </th>
      {hasBegun && <td className="figure points">{pointsLabel(standing.points)}</td>}
      {tieBreaks.map(({ code }, index) => (
        <td key={code} className="figure muted small">
          {standing.tieBreaks[index]}
        </td>
      ))}
      {mayRemove && (
        <td className="remove-cell">
          {!standing.withdrawal && <Remove tournament={tournament} standing={standing} />}
        </td>
      )}
    </tr>
  );

  return (
    <div className="card flush">
      <Paged list={list} empty={<Empty title="Nobody has joined" />}>
        {(standings) => {
          // A result between two pages can list an entrant twice, and one's own row may lie beyond them all.
          const rows = new Map([...standings, ...(mine ? [mine] : [])].map((it) => [it.entrantId, it]));
          return (
            <Scroller label={hasBegun ? "Standings" : "Players"}>
              <table className="ranking">
                {tieBreaks.length > 0 && (
                  <caption className="muted small">
                    {tieBreaks.map(({ code, title }) => `${code}: ${title}`).join(" · ")}
                  </caption>
                )}
                <thead>
                  <tr>
                    <th className="rank-cell">{hasBegun ? "Rank" : "Seed"}</th>
                    <th>Player</th>
                    {hasBegun && <th className="figure">Points</th>}
                    {tieBreaks.map(({ code, title }) => (
                      <th key={code} className="figure" title={title}>
                        {code}
                      </th>
                    ))}
                    {mayRemove && <td />}
                  </tr>
                </thead>
                <tbody>{[...rows.values()].map(row)}</tbody>
              </table>
            </Scroller>
          );
        }}
      </Paged>
    </div>
  );
}

function Remove({
  tournament,
  standing: { entrantId, playerId, bot },
}: {
  tournament: Tournament;
  standing: Standing;
}) {
  const [asking, setAsking] = useState(false);
  const player = usePlayer(playerId);
  const name = bot ? botName(bot) : (player?.name ?? "this player");
  const isOpen = tournament.state === TournamentState.OPEN;
  return (
    <>
      <IconButton icon="close" label={`Remove ${name}`} onClick={() => setAsking(true)} />
      {asking && (
        <ConfirmDialog
          title="Remove this player?"
          confirm="Remove"
          act={() => client.tournaments.withdrawTournament({ tournamentId: tournament.id, entrantId })}
          onClose={() => setAsking(false)}
        >
          <bdi>{name}</bdi> {isOpen ? "loses their place." : "forfeits any game in progress, and gets no other."}
        </ConfirmDialog>
      )}
    </>
  );
}
