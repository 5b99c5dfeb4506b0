import type { ImportGamesResponse, ImportProblem } from "@turnhall/sdk";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { count } from "../catalog/words";
import { GameRow } from "../listing/GameRow";
import { Button } from "../ui/Button";
import { Card } from "../ui/Page";
import { Empty } from "../ui/States";

const STEP = 20;

export function ImportOutcome({ outcome: { games, problems } }: { outcome: ImportGamesResponse }) {
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => top.current?.focus(), []);
  return (
    <div ref={top} tabIndex={-1} className="stack import-outcome">
      {problems.length > 0 && (
        <Card title={`${count(problems.length, "game")} left out`} flush>
          <Growing items={problems}>{(problem) => <Problem key={problem.gameNumber} problem={problem} />}</Growing>
        </Card>
      )}
      {games.length > 0 && (
        <Card title={`${count(games.length, "game")} imported`} flush>
          <Growing items={games}>{(game) => <GameRow key={game.id} game={game} />}</Growing>
        </Card>
      )}
      {games.length + problems.length === 0 && <Empty title="No games were found in that" />}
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
      <p>{message.replace(/^game \d+, line \d+[,:] /i, "")}</p>
    </li>
  );
}

/** A file can hold thousands of games, which are drawn a few at a time. */
function Growing<Item>({ items, children }: { items: Item[]; children: (item: Item) => ReactNode }) {
  const [shown, setShown] = useState(STEP);
  return (
    <>
      <ul>{items.slice(0, shown).map(children)}</ul>
      {shown < items.length && (
        <div className="state compact">
          <Button onClick={() => setShown(shown + STEP)}>Show more</Button>
        </div>
      )}
    </>
  );
}
