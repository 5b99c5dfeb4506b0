import { type ReactNode, useRef } from "react";
import { MovePicker } from "../script/MovePicker";

interface PlainBoardProps {
  position: ReactNode;
  /** The moves that the user may make now. */
  legalMoves: readonly string[] | undefined;
  onMove: (move: string) => void;
  /** Another way to move. */
  children?: ReactNode;
}

/** Stands in for a game that the page cannot draw: its position, and a button for each move. */
export function PlainBoard({ position, legalMoves = [], onMove, children }: PlainBoardProps) {
  const frame = useRef<HTMLDivElement>(null);

  function play(move: string) {
    // The pressed button is about to go, and would take the focus with it.
    frame.current?.focus({ preventScroll: true });
    onMove(move);
  }

  return (
    <div ref={frame} className="plain-board card" role="group" aria-label="Board" tabIndex={-1}>
      <h2>Position</h2>
      {position}
      {legalMoves.length > 0 && (
        <>
          <h2>Choose your move</h2>
          <MovePicker moves={legalMoves} onMove={play} />
        </>
      )}
      {children}
    </div>
  );
}
