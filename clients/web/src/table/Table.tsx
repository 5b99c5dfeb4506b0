import "./table.css";
import { type CSSProperties, type ReactNode, useState } from "react";
import { layoutOf, squaresOf } from "../board/position";
import { IconButton } from "../ui/Button";
import { ErrorText } from "../ui/States";
import { Board, type Hand } from "./Board";
import { type Match, spokenMove } from "./match";
import { MoveInput } from "./MoveInput";
import { MoveList } from "./MoveList";
import { useSound } from "./sound";
import { StepButtons } from "./StepButtons";
import type { Stepping } from "./useStepping";

interface TableProps {
  match: Match;
  stepping: Stepping;
  /** Absent for a spectator, and whenever the game is not being played. */
  hand: Hand | undefined;
  /** The seat at the near side of the board. */
  homeSeat: number;
  plainPosition?: string;
  /** Takes the place of the page's own boards. */
  board?: ReactNode;
  seatBar: (seat: number) => ReactNode;
  /** The column beside the board: what the game is, and its chat. */
  aside: ReactNode;
  /** The game's status and controls. */
  children: ReactNode;
}

/** The screen on which every game is played, watched and replayed. */
export function Table(props: TableProps) {
  const { match, stepping, hand, homeSeat, plainPosition, board, seatBar, aside, children } = props;
  const [turned, setTurned] = useState(false);
  const layout = layoutOf(match.gameType);
  const isChess = layout?.kind === "chess";
  const nearSeat = isChess && turned ? 1 - homeSeat : homeSeat;
  const farSeats = match.sides.map((_, seat) => seat).filter((seat) => seat !== nearSeat);
  const hint = hand?.hint && (layout ? squaresOf(layout, hand.hint).join(" to ") : hand.hint);
  useSound("move", match.history.length + (hand?.pendingMove ? 1 : 0));

  function playTyped(move: string) {
    stepping.goTo(Infinity);
    hand?.play(move, hand.legalMoves?.includes(move) ?? false);
  }

  return (
    <div className="table" style={{ "--far-seats": farSeats.length } as CSSProperties}>
      <div className="table-far">{farSeats.map(seatBar)}</div>
      <div className="table-board">
        {board ?? (
          <Board
            {...{ match, stepping, hand }}
            flipped={nearSeat === 1}
            plainPosition={stepping.isLatest ? match.position : plainPosition}
          />
        )}
      </div>
      <div className="table-near">{seatBar(nearSeat)}</div>
      <section className="table-panel" aria-label="Moves and controls">
        <div className="table-controls">
          <ErrorText error={hand?.error} />
          {children}
          <p className="table-hint" role="status">
            {hint && `Hint: ${hint}`}
          </p>
        </div>
        <div className="table-steps">
          {isChess && <IconButton icon="flip" label="Flip the board" repeatable onClick={() => setTurned(!turned)} />}
          <StepButtons stepping={stepping} />
        </div>
        <MoveList match={match} stepping={stepping} />
        {hand && <MoveInput gameType={match.gameType} onMove={playTyped} />}
      </section>
      <div className="table-aside">{aside}</div>
      <p className="visually-hidden" aria-live="polite" aria-atomic="true">
        {spokenMove(match, stepping.ply)}
      </p>
    </div>
  );
}
