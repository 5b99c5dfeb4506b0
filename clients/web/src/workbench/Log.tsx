import { type ReactNode, useEffect, useRef } from "react";
import { Card } from "../ui/Page";
import type { Replay } from "./api";
import { goTo, type Shown } from "./bench";
import { seatName, viewersOf } from "./words";

/** "? to Player 2, Spectator", for each way in which others saw a move. */
function sightings({ move, seenAs }: Replay["moves"][number]): string[] {
  const viewers = viewersOf(seenAs.length - 1);
  const others = [...new Set(seenAs)].filter((text) => text !== move);
  if (others.length === 0) return ["Seen by all"];
  return others.map((text) => {
    const names = viewers.filter((_, index) => seenAs[index] === text).map(seatName);
    return `${text === "?" ? "Hidden from" : `Seen as “${text}” by`} ${names.join(", ")}`;
  });
}

export function Log({ shown: { trial, replay } }: { shown: Shown }) {
  const list = useRef<HTMLOListElement>(null);
  const step = replay.position?.step ?? 0;

  // `scrollIntoView` would scroll the page as well.
  useEffect(() => {
    const current = list.current?.querySelector<HTMLElement>("[aria-current]");
    list.current?.scrollTo(0, (current?.offsetTop ?? 0) - list.current.clientHeight / 2);
  }, [step]);

  const row = (number: number, content: ReactNode) => (
    <li key={number}>
      <button
        type="button"
        aria-current={number === step ? "step" : undefined}
        tabIndex={number === step ? 0 : -1}
        onClick={() => goTo(number)}
      >
        <span className="muted">{number}</span> <span>{content}</span>
      </button>
    </li>
  );

  return (
    <Card title="Log" flush>
      <ol ref={list} className="bench-log" aria-label="Moves">
        {row(0, "Set-up")}
        {replay.moves.map((played, index) =>
          row(
            index + 1,
            <>
              {seatName(played.seat)} <strong>{played.move}</strong>
              {sightings(played).map((text) => (
                <small key={text}> {text}</small>
              ))}
            </>,
          ),
        )}
        {trial.moves.slice(replay.moves.length).map(({ seat, move }, index) => (
          <li key={`later ${index}`} className="muted unplayed">
            <span>{replay.moves.length + index + 1}</span>{" "}
            <span>
              {seatName(seat)} <strong>{move}</strong> <small>Not replayed</small>
            </span>
          </li>
        ))}
      </ol>
    </Card>
  );
}
