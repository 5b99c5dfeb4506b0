import { type Tournament, TournamentState } from "@turnhall/sdk";
import { useMyId } from "../api/session";
import { count } from "../catalog/words";
import { Rank } from "../leaderboards/Rank";
import { Countdown } from "./Countdown";
import { EntryActions } from "./EntryActions";
import type { Entry } from "./entry";
import { myNews } from "./myNews";
import { EntrantName } from "./results/EntrantName";
import { hasMedal } from "./results/hasMedal";
import { pointsLabel, roundLabel } from "./words";

const ENDINGS: Partial<Record<string, string>> = {
  "too-few-entrants": "There were too few players.",
  cancelled: "The organiser called it off.",
  "organiser-removed": "The organiser's account was closed.",
};

/** What is happening now, what it means for the visitor, and what they can do. */
export function Status({ tournament, entry }: { tournament: Tournament; entry: Entry | undefined }) {
  return (
    <div className="card tournament-status">
      <div className="tournament-news">
        <h2>
          <Headline tournament={tournament} />
        </h2>
        <p className="muted" role="status">
          {ENDINGS[tournament.endReason]} {entry && myNews(tournament, entry)}
        </p>
      </div>
      {entry && !tournament.endTime && <EntryActions tournament={tournament} entry={entry} />}
      <Podium tournament={tournament} />
    </div>
  );
}

function Headline({ tournament }: { tournament: Tournament }) {
  const { state, startTime, nextRoundTime, round, rounds } = tournament;
  const isOrganiser = useMyId() === tournament.organiserId;
  if (state === TournamentState.CANCELLED) return "Cancelled";
  if (state === TournamentState.FINISHED) return "Final result";
  if (state === TournamentState.OPEN) {
    return startTime ? (
      <>
        Starts <Countdown to={startTime} />
      </>
    ) : isOrganiser ? (
      "Start when everyone has joined"
    ) : (
      "Waiting for the organiser to start"
    );
  }
  if (round === 0) return "Pairing the first round";
  if (!nextRoundTime || round === rounds) return `${roundLabel(tournament, round)} in play`;
  return (
    <>
      {roundLabel(tournament, round + 1)}: starting <Countdown to={nextRoundTime} />
    </>
  );
}

function Podium({ tournament }: { tournament: Tournament }) {
  const { standings, format } = tournament;
  // A tie for a place can be as wide as the field, and is then left to the standings.
  const placed = standings.filter((it) => hasMedal(tournament, it) && it.rank !== standings[4]?.rank);
  if (placed.length === 0) return null;
  return (
    <ol className="podium" aria-label="Winners">
      {placed.map((standing) => (
        <li key={standing.entrantId}>
          <Rank rank={standing.rank} medals />
          <div>
            <EntrantName entrant={standing} />
            {format !== "knockout" && (
              <p className="muted small">
                {standing.points % 1 ? `${pointsLabel(standing.points)} points` : count(standing.points, "point")}
              </p>
            )}
          </div>
        </li>
      ))}
    </ol>
  );
}
