import type { ReactNode } from "react";
import type { Shown } from "./bench";
import { seatName } from "./words";

export function Problem({ title, text, children }: { title: string; text: string; children?: ReactNode }) {
  return (
    <div className="problem" role="alert">
      <strong>{title}</strong>
      <pre>{text}</pre>
      {children && <p className="small">{children}</p>}
    </div>
  );
}

/** Why the replay stopped short. */
export function ReplayProblem({ shown: { trial, replay } }: { shown: Shown }) {
  const { problem, position, moves } = replay;
  if (!problem) return null;
  const next = position && trial.moves[moves.length];
  if (!next)
    return <Problem title={moves.length > 0 ? "The rules failed" : "The set-up failed"} text={problem.message} />;
  const move = `Move ${moves.length + 1}, ${seatName(next.seat)}'s “${next.move}”,`;
  return (
    <Problem title={`${move} ${problem.refused ? "is now refused" : "made the rules fail"}`} text={problem.message}>
      It is tried again with each save. Make another move to drop it.
    </Problem>
  );
}
