import "./crossTable.css";
import type { Tournament } from "@turnhall/sdk";
import { useState } from "react";
import { Link } from "wouter";
import { useMyId } from "../../api/session";
import { sidesOf, useCatalog } from "../../catalog/gameTypes";
import { Button } from "../../ui/Button";
import { classes } from "../../ui/classes";
import { Empty, Loaded } from "../../ui/States";
import { readPages, standingPages, useBoardReader, useLive } from "../live";
import { gamePath } from "../paths";
import { pointsLabel, sideScore } from "../words";
import { type CrossRow, crossRows, type Encounter } from "./encounters";
import { EntrantName } from "./EntrantName";
import { Scroller } from "./Scroller";

/** The table needs every board, at a hundred to a call. */
const LARGEST_FIELD = 1000;
const ROWS_AT_A_TIME = 50;

/** Every result: against each opponent in a round robin, and in each round of a Swiss. */
export function CrossTable({ tournament }: { tournament: Tournament }) {
  const readBoards = useBoardReader();
  const isTooLarge = tournament.entrantCount > LARGEST_FIELD;
  const table = useLive(tournament, isTooLarge ? undefined : "cross-table", async (signal) => {
    const [standings, boards] = await Promise.all([
      readPages(standingPages(tournament), signal),
      readBoards(tournament, 1, signal),
    ]);
    return { rows: crossRows(standings.items, boards), rounds: tournament.round };
  });
  return (
    <div className="card flush">
      {isTooLarge ? (
        <Empty title="The field is too large to draw">The results file (TRF) has the whole table.</Empty>
      ) : (
        <Loaded query={table}>{(it) => <Table tournament={tournament} {...it} />}</Loaded>
      )}
    </div>
  );
}

function Table({ tournament, rows, rounds }: { tournament: Tournament; rows: CrossRow[]; rounds: number }) {
  const myId = useMyId();
  const [shown, setShown] = useState(ROWS_AT_A_TIME);
  const sides = sidesOf(useCatalog(), tournament.gameType);
  const byOpponent = tournament.format === "round-robin";
  const columns = Array.from({ length: byOpponent ? rows.length : rounds }, (_, index) => index + 1);

  function cell({ standing, encounters }: CrossRow, column: number) {
    const found = encounters.filter((it) => (byOpponent ? it.opponent : it.board.round) === column);
    if (found.length > 0) {
      return found.map((it) => (
        <Result key={it.board.round} tournament={tournament} encounter={it} sides={byOpponent ? undefined : sides} />
      ));
    }
    // A late entrant's half point has no board.
    const hasHalfPoint = tournament.halfPointBye && column === 1 && standing.points > 0;
    return hasHalfPoint && <Bye score="½" />;
  }

  return (
    <>
      <Scroller label="Cross table">
        <table className="cross-table">
          <thead>
            <tr>
              <th className="cross-name">Player</th>
              <th>Points</th>
              {columns.map((column) => (
                <th key={column} aria-label={`${byOpponent ? "Against player" : "Round"} ${column}`}>
                  {byOpponent ? column : `R${column}`}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, shown).map((row, index) => (
              <tr key={index} className={classes(row.standing.playerId === myId && "mine")}>
                <th scope="row" className="cross-name">
                  <div>
                    <span className="muted small">{index + 1}</span> <EntrantName entrant={row.standing} />
                  </div>
                </th>
                <td className="points">{pointsLabel(row.standing.points)}</td>
                {columns.map((column) => (
                  <td key={column} className={classes(byOpponent && column === index + 1 && "cross-self")}>
                    <div className="cross-cell">{cell(row, column)}</div>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {shown < rows.length && (
        <div className="state compact">
          <Button onClick={() => setShown(shown + ROWS_AT_A_TIME)}>Show more</Button>
        </div>
      )}
      <p className="muted small results-key">
        {!byOpponent && "Under each score are the opponent's number and the side played. "}+ and − are forfeits, and •
        is a game with no result yet.
      </p>
    </>
  );
}

/** With `sides`, it names the opponent and the side too. */
function Result(props: { tournament: Tournament; encounter: Encounter; sides: string[] | undefined }) {
  const { tournament, encounter, sides } = props;
  const { board, side, opponent } = encounter;
  if (board.result === "bye") return <Bye score="1" />;
  const gameId = board.gameIds.at(-1);
  const className = classes("cross-result", board.scores[side] === 1 && "won", board.scores[side] === 0 && "beaten");
  const score = sideScore(board, side);
  const meeting = `against player ${opponent ?? "?"}${sides ? `, as ${sides[side] ?? ""}` : ""}`;
  const content = (
    <>
      {score || "•"}{" "}
      {sides && (
        <small>
          {opponent} {sides[side]?.charAt(0)}
        </small>
      )}
    </>
  );
  if (!gameId) return <span className={className}>{content}</span>;
  const label = `${score || "No result yet"} ${meeting}`;
  return (
    <Link className={className} href={gamePath(tournament, gameId)} aria-label={label} title={label}>
      {content}
    </Link>
  );
}

function Bye({ score }: { score: string }) {
  return (
    <span className="cross-result">
      {score} <small>bye</small>
    </span>
  );
}
