import { type CSSProperties, useEffect, useRef } from "react";
import { capitalize } from "../catalog/words";
import { classes } from "../ui/classes";
import { isUnknownGeneral, type Match, type Played } from "./match";
import type { Stepping } from "./useStepping";

/** A round ends when the turn comes back to the same seat or an earlier one. In a general game, it has one move of each seat. */
function inRounds({ history, isGeneral }: Match) {
  const made = new Map<number, number>();
  const rounds: (Played & { ply: number })[][] = [];
  history.forEach((played, index) => {
    const isNew = played.seat <= (history[index - 1]?.seat ?? Infinity);
    const round = isGeneral ? (made.get(played.seat) ?? 0) : rounds.length - (isNew ? 0 : 1);
    made.set(played.seat, round + 1);
    (rounds[round] ??= []).push({ ...played, ply: index + 1 });
  });
  return rounds;
}

export function MoveList({ match, stepping }: { match: Match; stepping: Stepping }) {
  const list = useRef<HTMLOListElement>(null);
  const firstNumber = match.gameType === "chess" ? Number(match.startPosition.split(" ")[5] ?? 1) : 1;

  // The list also shrinks, for an offer or the result. `scrollIntoView` would scroll the page as well.
  useEffect(() => {
    const frame = list.current;
    if (!frame) return;
    const centring = new ResizeObserver(() => {
      const move = frame.querySelector<HTMLElement>("[aria-current]");
      frame.scrollTo((move?.offsetLeft ?? 0) - frame.clientWidth / 2, (move?.offsetTop ?? 0) - frame.clientHeight / 2);
    });
    centring.observe(frame);
    return () => centring.disconnect();
  }, [stepping.ply]);

  if (match.history.length === 0) return <p className="move-list empty muted small">No moves yet</p>;
  // Such a game may have no rounds, many seats and long moves, so each move has a line.
  const isLog = isUnknownGeneral(match);
  const rounds = isLog ? match.history.map((played, index) => [{ ...played, ply: index + 1 }]) : inRounds(match);
  return (
    <ol
      ref={list}
      className={classes("move-list", isLog && "log")}
      aria-label="Moves"
      style={{ "--sides": match.sides.length } as CSSProperties}
    >
      {rounds.map((round, index) => (
        <li key={index}>
          <span className="move-number">{firstNumber + index}</span>
          {isLog && <span className="move-side">{capitalize(match.sides[round[0]?.seat ?? 0] ?? "")}</span>}
          {round.map(({ ply, seat, move, notation }) => (
            <button
              key={ply}
              type="button"
              style={{ gridArea: `1 / ${isLog ? 3 : seat + 2}` }}
              aria-current={ply === stepping.ply ? "step" : undefined}
              tabIndex={ply === Math.max(1, stepping.ply) ? 0 : -1}
              onClick={() => stepping.goTo(ply)}
            >
              {notation || move}
            </button>
          ))}
        </li>
      ))}
    </ol>
  );
}
