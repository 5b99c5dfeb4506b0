import { type CSSProperties, useEffect, useRef } from "react";
import { IconButton } from "../ui/Button";
import { classes } from "../ui/classes";
import type { Match, Played } from "./match";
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
  return (
    <ol ref={list} className="move-list" aria-label="Moves" style={{ "--sides": match.sides.length } as CSSProperties}>
      {inRounds(match).map((round, index) => (
        <li key={index}>
          <span className="move-number">{firstNumber + index}</span>
          {round.map(({ ply, seat, move, notation }) => (
            <button
              key={ply}
              type="button"
              style={{ gridArea: `1 / ${seat + 2}` }}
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

export function StepButtons({ stepping: { ply, isLatest, goTo } }: { stepping: Stepping }) {
  return (
    <>
      <IconButton icon="first" label="First position" busy={ply === 0} onClick={() => goTo(0)} />
      <IconButton icon="previous" label="Previous move" repeatable busy={ply === 0} onClick={() => goTo(ply - 1)} />
      <IconButton icon="next" label="Next move" repeatable busy={isLatest} onClick={() => goTo(ply + 1)} />
      <IconButton
        icon="last"
        label="Latest position"
        className={classes(!isLatest && "behind")}
        busy={isLatest}
        onClick={() => goTo(Infinity)}
      />
    </>
  );
}
