import { type CSSProperties, type KeyboardEvent, type ReactNode, useState } from "react";
import { usePreferences } from "../preferences/preferences";
import { classes } from "../ui/classes";
import { type Layout, type Pieces, pieceName, squareAt } from "./position";

/** What a square can be marked as, and what a screen reader says of it. */
const STATES = {
  last: "last move",
  check: "in check",
  winning: "winning line",
  hint: "hint",
  chosen: "selected",
  target: "legal move",
  premove: "premove",
};

export type Highlights = Partial<Record<keyof typeof STATES, readonly (string | undefined)[]>>;

interface SquaresProps {
  label: string;
  layout: Layout;
  pieces: Pieces;
  highlights: Highlights;
  flipped?: boolean;
  /** Whether pressing the square would do something. */
  isLive: (square: string) => boolean;
  onPress: (square: string) => void;
  onEscape: () => void;
  children: (square: string) => ReactNode;
}

/** A board's squares as one tab stop, within which the arrow keys move. */
export function Squares(props: SquaresProps) {
  const { label, layout, pieces, highlights, flipped = false, isLive, onPress, onEscape, children } = props;
  const { width, height } = layout;
  const { showCoordinates } = usePreferences();
  const squareOn = (x: number, y: number) => (flipped ? squareAt(width - 1 - x, y) : squareAt(x, height - 1 - y));
  const [tabStop, setTabStop] = useState(squareOn(width >> 1, layout.kind === "chess" ? 6 : height >> 1));

  function moveFocus(event: KeyboardEvent, x: number, y: number) {
    if (event.key === "Escape") onEscape();
    const places: Partial<Record<string, [number, number]>> = {
      ArrowLeft: [x - 1, y],
      ArrowRight: [x + 1, y],
      ArrowUp: [x, y - 1],
      ArrowDown: [x, y + 1],
      Home: [0, y],
      End: [width - 1, y],
      PageUp: [x, 0],
      PageDown: [x, height - 1],
    };
    const place = places[event.key];
    if (!place || event.altKey || event.metaKey) return;
    event.preventDefault();
    const board = event.currentTarget.closest(".squares");
    board?.querySelector<HTMLElement>(`[data-square="${squareOn(...place)}"]`)?.focus();
  }

  function cell(x: number, y: number) {
    const square = squareOn(x, y);
    const piece = pieces.get(square);
    const states = (Object.keys(STATES) as (keyof Highlights)[]).filter((state) => highlights[state]?.includes(square));
    return (
      <button
        key={square}
        type="button"
        role="gridcell"
        className={classes("cell", (x + y) % 2 === 1 && "dark", isLive(square) && "live", ...states)}
        aria-label={[square, piece ? pieceName(layout, piece) : "empty", ...states.map((it) => STATES[it])].join(", ")}
        tabIndex={square === tabStop ? 0 : -1}
        data-square={square}
        data-column={showCoordinates && y === height - 1 ? square.charAt(0) : undefined}
        data-row={showCoordinates && x === 0 ? square.slice(1) : undefined}
        onFocus={() => setTabStop(square)}
        onKeyDown={(event) => moveFocus(event, x, y)}
        // A mouse leaves the focus where it is, so that the arrow keys go on stepping through the moves.
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => onPress(square)}
      >
        {children(square)}
      </button>
    );
  }

  return (
    <div className="squares" role="grid" aria-label={label} style={{ "--columns": width } as CSSProperties}>
      {Array.from({ length: height }, (_, y) => (
        <div key={y} role="row">
          {Array.from({ length: width }, (_, x) => cell(x, y))}
        </div>
      ))}
    </div>
  );
}
