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
import { pointsLabel, progressLabel, tieBreak } from "../words";
import { EntrantName } from "./EntrantName";
import { hasMedal } from "./hasMedal";
import { Scroller } from "./Scroller";

const WITHDRAWALS: Partial<Record<string, string>> = { removed: "Removed", absent: "Absent" };

/** The entrants: by seed before the first round, and then by rank. */
export function Standings({ tournament, entry }: { tournament: Tournament; entry: Entry | undefined }) {
  const list = useLiveList(tournament, "standings", standingPages(tournament), tournament.standings);
  const mayRemove = useMyId() === tournament.organiserId && !tournament.endTime;
  const hasBegun = tournament.round > 0;
  const tieBreaks = hasBegun ? tournament.tieBreaks.map(tieBreak) : [];
  const mine = entry?.standing;
  // A knockout ranks by how far each entrant got. Byes and replays would make its points disagree with that.
  const isKnockout = tournament.format === "knockout";

  const row = (standing: Standing) => (
    <tr key={standing.entrantId} className={classes(standing.entrantId === mine?.entrantId && "mine")}>
      <td className="rank-cell">
        <Rank rank={hasBegun ? standing.rank : standing.seed} medals={hasMedal(tournament, standing)} />
      </td>
      <th scope="row" className="entrant-cell">
        <div>
          <EntrantName entrant={standing} /> {!standing.bot && <span className="player-rating">{standing.rating}</span>}{" "}
          {standing.withdrawal && <span className="badge">{WITHDRAWALS[standing.withdrawal] ?? "Withdrew"}</span>}
          {standing.knockedOut && !standing.withdrawal && !tournament.endTime && <span className="badge">Out</span>}
        </div>
      </th>
      {hasBegun && isKnockout && <td className="figure small">{progressLabel(tournament, standing)}</td>}
      {hasBegun && !isKnockout && <td className="figure points">{pointsLabel(standing.points)}</td>}
      {tieBreaks.map(({ code }, index) => (
        <td key={code} className="figure muted small">
          {standing.tieBreaks[index]}
        </td>
      ))}
      {mayRemove && (
        <td className="remove-cell">
          {!standing.withdrawal && !standing.knockedOut && <Remove tournament={tournament} standing={standing} />}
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
                <thead>
                  <tr>
                    <th className="rank-cell">{hasBegun ? "Rank" : "Seed"}</th>
                    <th>Player</th>
                    {hasBegun && <th className="figure">{isKnockout ? "Reached" : "Points"}</th>}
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
      {tieBreaks.length > 0 && (
        <p className="muted small results-key">{tieBreaks.map(({ code, title }) => `${code}: ${title}`).join(" · ")}</p>
      )}
    </div>
  );
}

function Remove({ tournament, standing }: { tournament: Tournament; standing: Standing }) {
  const { entrantId, playerId, bot } = standing;
  const [asking, setAsking] = useState(false);
  const player = usePlayer(playerId);
  const name = bot ? botName(bot, standing.botNumber) : (player?.name ?? "this player");
  const isOpen = tournament.state === TournamentState.OPEN;
  const beforeTheStart = bot
    ? "loses its place."
    : "loses their place, and cannot join again unless you let them back.";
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
          <bdi>{name}</bdi> {isOpen ? beforeTheStart : "forfeits any game in progress, and gets no other."}
        </ConfirmDialog>
      )}
    </>
  );
}
