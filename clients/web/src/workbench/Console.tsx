import { useEffect, useRef } from "react";
import { Card } from "../ui/Page";
import type { Shown } from "./bench";

const MOST_LINES = 1000;

/** What the script printed up to the step that is shown, each line with the number of its move. */
export function Console({ shown: { replay } }: { shown: Shown }) {
  const frame = useRef<HTMLDivElement>(null);
  const { output, moves, position, problem } = replay;
  const step = position?.step ?? moves.length;
  const steps = [output, ...moves.slice(0, step).map((move) => move.output)];
  const lines = steps.flatMap((texts, number) => texts.map((text) => ({ number, text })));
  if (problem && step === moves.length)
    lines.push(...problem.output.map((text) => ({ number: position ? step + 1 : step, text })));

  useEffect(() => {
    frame.current?.scrollTo(0, frame.current.scrollHeight);
  }, [replay]);

  return (
    <Card title="Console" flush>
      {/* eslint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls, so the keyboard must reach it. */}
      <div ref={frame} className="console" role="group" aria-label="Output" tabIndex={0}>
        {lines.length === 0 && <p className="muted">What the rules print with console.log shows here.</p>}
        <ol>
          {lines.slice(-MOST_LINES).map(({ number, text }, index) => (
            <li key={index}>
              <span className="muted">{number}</span> <samp>{text}</samp>
            </li>
          ))}
        </ol>
      </div>
    </Card>
  );
}
