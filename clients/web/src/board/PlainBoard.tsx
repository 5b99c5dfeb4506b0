import { useRef } from "react";
import { Button } from "../ui/Button";

interface PlainBoardProps {
  position: string | undefined;
  /** The moves that the user may make now. */
  legalMoves: readonly string[] | undefined;
  onMove: (move: string) => void;
}

/** Stands in for a game that the page cannot draw: the position as the server writes it, and a button for each move. */
export function PlainBoard({ position, legalMoves = [], onMove }: PlainBoardProps) {
  const frame = useRef<HTMLDivElement>(null);

  function play(move: string) {
    // The pressed button is about to go, and would take the focus with it.
    frame.current?.focus();
    onMove(move);
  }

  return (
    <div ref={frame} className="plain-board card" role="group" aria-label="Board" tabIndex={-1}>
      <h2>Position</h2>
      <pre>{position ?? "…"}</pre>
      {legalMoves.length > 0 && (
        <>
          <h2>Choose your move</h2>
          <div className="row">
            {legalMoves.map((move) => (
              <Button key={move} onClick={() => play(move)}>
                {move}
              </Button>
            ))}
          </div>
        </>
      )}
    </div>
  );
}
