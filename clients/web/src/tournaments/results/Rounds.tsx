import "./results.css";
import type { Board, Tournament } from "@turnhall/sdk";
import { useState } from "react";
import { useMyId } from "../../api/session";
import { sidesOf, useCatalog } from "../../catalog/gameTypes";
import { capitalize } from "../../catalog/words";
import { classes } from "../../ui/classes";
import { SelectField } from "../../ui/Field";
import { Empty, Paged } from "../../ui/States";
import type { Entry } from "../entry";
import { boardPages, useLiveList } from "../live";
import { roundLabel, sideScore } from "../words";
import { EntrantName } from "./EntrantName";
import { GameLinks } from "./GameLinks";

/** The boards of one round, or one's own in every round. Until a choice is made it follows the latest round. */
export function Rounds({ tournament, entry }: { tournament: Tournament; entry: Entry | undefined }) {
  const [choice, setChoice] = useState<string>();
  const shown = choice ?? String(tournament.round);
  const round = shown === "mine" ? undefined : Number(shown);
  return (
    <div className="card flush">
      <div className="results-tools">
        <SelectField label="Show" value={shown} onChange={({ target }) => setChoice(target.value)}>
          {Array.from({ length: tournament.round }, (_, index) => (
            <option key={index} value={index + 1}>
              {roundLabel(tournament, index + 1)}
            </option>
          ))}
          {entry?.standing && <option value="mine">Your games</option>}
        </SelectField>
        {round !== undefined && tournament.rematchRounds.includes(round) && (
          <p className="muted small">Some players meet again, because no other pairing was possible.</p>
        )}
      </div>
      <Boards key={shown} tournament={tournament} round={round} />
    </div>
  );
}

/** Without a round, the visitor's own. */
function Boards({ tournament, round }: { tournament: Tournament; round: number | undefined }) {
  const myId = useMyId();
  const sides = sidesOf(useCatalog(), tournament.gameType).map(capitalize);
  const pages = boardPages(tournament, round ? { round } : { playerId: "me" });
  const list = useLiveList(tournament, "boards", pages, round === tournament.round ? tournament.boards : undefined);

  const name = (board: Board, side: number) => {
    const entrant = board.entrants[side];
    const hasLost = board.winnerEntrantId !== "" && board.winnerEntrantId !== entrant?.entrantId;
    return <td className={classes("board-side", hasLost && "lost")}>{entrant && <EntrantName entrant={entrant} />}</td>;
  };

  return (
    <Paged list={list} empty={<Empty title="No games yet" />}>
      {(boards) => (
        <table className="ranking boards">
          <thead>
            <tr>
              <th className="rank-cell" aria-label={round ? "Board" : "Round"}>
                {round ? "#" : "Rd"}
              </th>
              <th className="board-side">{sides[0]}</th>
              <th className="board-result">Result</th>
              <th className="board-side">{sides[1]}</th>
            </tr>
          </thead>
          <tbody>
            {boards.map((board) => (
              <tr
                key={`${board.round} ${board.number}`}
                className={classes(round !== undefined && board.entrants.some((it) => it.playerId === myId) && "mine")}
              >
                <td className="rank-cell muted small">{round ? board.number : board.round}</td>
                {name(board, 0)}
                <td className="board-result">
                  <strong>{resultLabel(board)}</strong>
                  <GameLinks tournament={tournament} board={board} />
                </td>
                {name(board, 1)}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Paged>
  );
}

function resultLabel(board: Board): string {
  if (board.result === "bye") return "Bye";
  if (board.result === "void") return "No match";
  return board.result && [0, 1].map((side) => sideScore(board, side)).join(board.result === "played" ? "–" : " / ");
}
