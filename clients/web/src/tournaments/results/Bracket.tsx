import "./bracket.css";
import type { Board, Tournament } from "@turnhall/sdk";
import { useState } from "react";
import { useMyId } from "../../api/session";
import { classes } from "../../ui/classes";
import { SelectField } from "../../ui/Field";
import { Icon } from "../../ui/Icon";
import { Empty, Loaded } from "../../ui/States";
import { useBoardReader, useLive } from "../live";
import { roundLabel, sideScore } from "../words";
import { bracketLayout, type Match, type Place } from "./bracketLayout";
import { EntrantName } from "./EntrantName";
import { GameLinks } from "./GameLinks";
import { Scroller } from "./Scroller";

/** From the round of 128 on. */
const MOST_COLUMNS = 7;
const COLUMNS_IN_VIEW = 3;

export function Bracket({ tournament }: { tournament: Tournament }) {
  const { round, rounds } = tournament;
  const earliest = Math.max(1, rounds - MOST_COLUMNS + 1);
  const [choice, setChoice] = useState<number>();
  // A large bracket opens near where the play is.
  const from = choice ?? Math.max(earliest, Math.min(round - 1, rounds - COLUMNS_IN_VIEW + 1));
  const readBoards = useBoardReader();
  const boards = useLive(tournament, "bracket", (signal) => readBoards(tournament, earliest, signal));

  if (round < earliest) {
    return (
      <div className="card">
        <Empty title="The field is still too large to draw">
          The bracket begins with the {roundLabel(tournament, earliest).toLowerCase()}. Until then, see Rounds.
        </Empty>
      </div>
    );
  }
  return (
    <div className="card flush">
      {rounds > COLUMNS_IN_VIEW && round > earliest && (
        <div className="results-tools">
          <SelectField label="Show from" value={from} onChange={({ target }) => setChoice(Number(target.value))}>
            {Array.from({ length: round - earliest + 1 }, (_, index) => (
              <option key={index} value={earliest + index}>
                {roundLabel(tournament, earliest + index)}
              </option>
            ))}
          </SelectField>
        </div>
      )}
      <Loaded query={boards}>
        {(all) => (
          <Scroller label="Bracket">
            <div className="bracket">
              {bracketLayout(all, from, rounds).map((matches, column) => (
                <div key={from + column} className="bracket-round">
                  <h3>{roundLabel(tournament, from + column)}</h3>
                  <ol aria-label={roundLabel(tournament, from + column)}>
                    {matches.map((match, index) => (
                      <MatchBox key={index} tournament={tournament} match={match} />
                    ))}
                  </ol>
                </div>
              ))}
            </div>
          </Scroller>
        )}
      </Loaded>
    </div>
  );
}

function MatchBox({ tournament, match: { board, places } }: { tournament: Tournament; match: Match }) {
  const isDrawn = board?.result === "played" && board.scores[0] === board.scores[1];
  return (
    <li className="bracket-slot">
      <div className={classes("match", board?.result === "" && !tournament.endTime && "on")}>
        {places.map((place, index) => (
          <Line key={index} tournament={tournament} board={board} place={place} />
        ))}
        {board && (
          <div className="match-notes">
            <GameLinks tournament={tournament} board={board} />
            {isDrawn && <span className="muted">On seed</span>}
          </div>
        )}
      </div>
    </li>
  );
}

function Line({ tournament, board, place }: { tournament: Tournament; board: Board | undefined; place: Place }) {
  const myId = useMyId();
  if (place === "undecided") return <div className="match-line vacant">To be decided</div>;
  if (place === "empty") return <div className="match-line vacant">{board?.result === "bye" ? "Bye" : "Nobody"}</div>;
  const hasWon = board?.winnerEntrantId === place.entrantId;
  return (
    <div
      className={classes("match-line", Boolean(board?.result) && !hasWon && "lost", place.playerId === myId && "mine")}
    >
      <span className="match-seed" title="Seed">
        {tournament.standings.find(({ entrantId }) => entrantId === place.entrantId)?.seed}
      </span>
      <EntrantName entrant={place} />
      {hasWon && board.round === tournament.rounds && <Icon name="trophy" />}
      {hasWon && <span className="visually-hidden"> wins </span>}
      <span className="match-score">{board && sideScore(board, board.entrants.indexOf(place))}</span>
    </div>
  );
}
