import type { Board, Tournament } from "@turnhall/sdk";
import { Link } from "wouter";
import { gamePath } from "../paths";

const RULINGS: Partial<Record<string, string>> = { forfeit: "Forfeit", "double-forfeit": "Both forfeit" };

/** The way to a board's game, or to each of them after a replay. */
export function GameLinks({ tournament, board }: { tournament: Tournament; board: Board }) {
  const { gameIds, result } = board;
  const isOn = result === "" && !tournament.endTime;
  const last = isOn ? "Watch" : (RULINGS[result] ?? (gameIds.length > 1 ? undefined : "View game"));
  if (gameIds.length === 0) return <span className="game-links muted">{RULINGS[result]}</span>;
  return (
    <span className="game-links">
      {gameIds.map((gameId, index) => (
        <Link key={gameId} href={gamePath(tournament, gameId)}>
          {(index === gameIds.length - 1 && last) || (
            <>
              <span className={index > 0 ? "visually-hidden" : undefined}>Game </span>
              {index + 1}
            </>
          )}
        </Link>
      ))}
    </span>
  );
}
