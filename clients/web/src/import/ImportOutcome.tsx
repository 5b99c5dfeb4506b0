import type { ImportGamesResponse, ImportProblem } from "@turnhall/sdk";
import { useEffect, useRef } from "react";
import { useShared } from "../api/listeners";
import { count } from "../catalog/words";
import { GameRow } from "../listing/GameRow";
import { deletedBoards } from "../study/boards";
import { Card } from "../ui/Page";
import { ShortList } from "../ui/ShortList";
import { Empty } from "../ui/States";

/** A file can hold thousands of games. */
const AT_FIRST = 20;
/** The start of a problem's message, where it repeats the badge or the rest of the message. */
const PLACE = /^game \d+(?:, line \d+)?[,:] (?:move ("[^"]*"): (?=\1))?/i;

export function ImportOutcome({ outcome }: { outcome: ImportGamesResponse }) {
  const { problems } = outcome;
  const deleted = useShared(deletedBoards);
  const games = outcome.games.filter(({ id }) => !deleted.has(id));
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => top.current?.focus(), []);
  return (
    <div ref={top} tabIndex={-1} className="stack import-outcome">
      {problems.length > 0 && (
        <Card title={`${count(problems.length, "game")} left out`} flush>
          <ShortList atFirst={AT_FIRST}>
            {problems.map((problem) => (
              <Problem key={problem.gameNumber} problem={problem} />
            ))}
          </ShortList>
        </Card>
      )}
      {games.length > 0 && (
        <Card title={`${count(games.length, "game")} imported`} flush>
          <ShortList atFirst={AT_FIRST}>
            {games.map((game) => (
              <GameRow key={game.id} game={game} />
            ))}
          </ShortList>
        </Card>
      )}
      {outcome.games.length + problems.length === 0 && <Empty title="No games were found in that" />}
    </div>
  );
}

function Problem({ problem: { gameNumber, line, message } }: { problem: ImportProblem }) {
  return (
    <li className="import-problem">
      <span className="badge bad">
        Game {gameNumber}
        {line > 0 && `, line ${line}`}
      </span>
      <p>{message.replace(PLACE, "")}</p>
    </li>
  );
}
