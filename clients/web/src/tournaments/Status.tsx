import { type Tournament, TournamentState } from "@turnhall/sdk";
import { count } from "../catalog/words";
import { Rank } from "../leaderboards/Rank";
import { Countdown } from "./Countdown";
import { EntryActions } from "./EntryActions";
import { type Entry, isKnockedOut } from "./entry";
import { EntrantName } from "./results/EntrantName";
import { pointsLabel, roundLabel } from "./words";

const ENDINGS: Partial<Record<string, string>> = {
  "too-few-entrants": "There were too few players.",
  cancelled: "The organiser called it off.",
  "organiser-removed": "The organiser's account was closed.",
};

const WITHDRAWALS: Partial<Record<string, string>> = {
  removed: "The organiser removed you.",
  absent: "You were withdrawn for missing your games.",
};

/** What is happening now, what it means for the visitor, and what they can do. */
export function Status({ tournament, entry }: { tournament: Tournament; entry: Entry | undefined }) {
  const isFinished = tournament.state === TournamentState.FINISHED;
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
      {isFinished && <Podium tournament={tournament} />}
    </div>
  );
}

function Headline({ tournament }: { tournament: Tournament }) {
  const { state, startTime, nextRoundTime, round, rounds } = tournament;
  if (state === TournamentState.CANCELLED) return "Cancelled";
  if (state === TournamentState.FINISHED) return "Final result";
  if (state === TournamentState.OPEN) {
    return startTime ? (
      <>
        Starts <Countdown to={startTime} />
      </>
    ) : (
      "Waiting for the organiser to start"
    );
  }
  if (!nextRoundTime || round === rounds) return `${roundLabel(tournament, round)} in play`;
  return (
    <>
      {roundLabel(tournament, round + 1)}: starting <Countdown to={nextRoundTime} />
    </>
  );
}

function myNews(tournament: Tournament, { standing, board }: Entry): string {
  const { state, endTime, nextRoundTime } = tournament;
  if (!standing)
    return state === TournamentState.OPEN ? "Join, and you are taken to your game as each round starts." : "";
  if (state === TournamentState.FINISHED) return `You finished #${standing.rank}.`;
  if (endTime) return "";
  if (standing.withdrawal) return WITHDRAWALS[standing.withdrawal] ?? "You have withdrawn.";
  const wait = "Stay on this site, and you will be taken to your game.";
  if (state === TournamentState.OPEN) return `You have joined. ${wait}`;
  if (board?.result === "") return "Your game is on.";
  if (isKnockedOut(tournament, { standing, board })) return "You are out.";
  if (board?.result === "bye" && !nextRoundTime) return `You have a bye this round. ${wait}`;
  return wait;
}

function Podium({ tournament }: { tournament: Tournament }) {
  const { standings, format } = tournament;
  // A tie for a place can be as wide as the field, and is then left to the standings.
  const placed = standings.filter(({ rank }) => rank <= 3 && rank !== standings[4]?.rank);
  return (
    <ol className="podium" aria-label="Winners">
      {placed.map((standing) => (
        <li key={standing.entrantId}>
          <Rank rank={standing.rank} medals />
          <div>
            <EntrantName tournament={tournament} entrant={standing} />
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
