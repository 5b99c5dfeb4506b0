import { useRef, useState } from "react";
import { BOT_LEVELS } from "../catalog/botLevels";
import { botName } from "../catalog/words";
import { stored, useStored } from "../preferences/stored";
import { BoardFrame } from "../script/BoardFrame";
import type { Update } from "../script/bridge";
import { MoveField } from "../script/MoveField";
import { MovePicker } from "../script/MovePicker";
import { Tree } from "../script/Tree";
import { classes } from "../ui/classes";
import { ErrorText } from "../ui/States";
import type { Position } from "./api";
import { play, type Shown } from "./bench";
import { Problem } from "./Problem";
import { bots } from "./useBots";
import { seatName } from "./words";

export const look = stored("workbench-look", { asTree: false }, "sessionStorage");

interface ViewerProps {
  shown: Shown;
  position: Position;
  /** `null` for a spectator. */
  seat: number | null;
}

function updateFor({ shown: { trial, replay }, position, seat }: ViewerProps): Update {
  const { views, movers, legalMoves, outcome, step } = position;
  const viewer = seat ?? trial.seats;
  return {
    view: views[viewer] ?? null,
    seat,
    players: Array.from({ length: trial.seats }, (_, index) => seatName(index)),
    movers,
    legalMoves: legalMoves[viewer] ?? [],
    moves: replay.moves.slice(0, step).map(({ seat, seenAs }) => ({ seat, move: seenAs[viewer] ?? "?" })),
    result: outcome && { ...outcome, points: outcome.points ?? [] },
  };
}

/** The game as one seat or a spectator has it, and that seat's moves. */
export function Viewer(props: ViewerProps) {
  const { shown, seat } = props;
  const { board, freeFormMoves } = shown.script;
  const frame = useRef<HTMLElement>(null);
  const [refusal, setRefusal] = useState<{ shown: Shown; error: unknown }>();
  const [fault, setFault] = useState<{ board: string; message: string }>();
  const hasBoard = !useStored(look).asTree && board !== "";
  const update = updateFor(props);
  const name = seatName(seat);
  const isMover = seat !== null && update.movers.includes(seat);
  const tree = <Tree value={update.view} />;

  async function move(text: string) {
    try {
      if (seat === null) throw new Error("A spectator cannot move.");
      await play(seat, text.trim());
    } catch (error) {
      setRefusal({ shown, error });
      throw error;
    }
  }

  function pick(text: string) {
    // The pressed button is about to go, and would take the focus with it.
    frame.current?.focus({ preventScroll: true });
    move(text).catch(() => undefined);
  }

  return (
    <section ref={frame} className={classes("card viewer", isMover && "mover")} aria-label={name} tabIndex={-1}>
      <div className="heading">
        <h2>
          {name} <span className="muted small">seat {String(seat)}</span>
        </h2>
        {seat !== null && !freeFormMoves && <BotChoice seat={seat} />}
      </div>
      {hasBoard && fault?.board === board && <Problem title="The board failed" text={fault.message} />}
      {hasBoard ? (
        <BoardFrame
          key={board}
          html={board}
          title={`${name}'s board`}
          update={update}
          onMove={move}
          onError={(message) => setFault({ board, message })}
          fallback={tree}
        />
      ) : (
        tree
      )}
      {isMover && (
        <div className="viewer-moves">
          <h3>To move</h3>
          {freeFormMoves ? <MoveField onMove={move} /> : <MovePicker moves={update.legalMoves} onMove={pick} />}
        </div>
      )}
      {refusal?.shown === shown && <ErrorText error={refusal.error} />}
    </section>
  );
}

function BotChoice({ seat }: { seat: number }) {
  const { levels } = useStored(bots);
  return (
    <select
      className="input"
      aria-label={`Who plays ${seatName(seat)}`}
      value={levels[seat] ?? ""}
      onChange={({ target }) => bots.update({ levels: { ...levels, [seat]: target.value } })}
    >
      <option value="">You</option>
      {BOT_LEVELS.map((level) => (
        <option key={level} value={level}>
          {botName(level)}
        </option>
      ))}
    </select>
  );
}
