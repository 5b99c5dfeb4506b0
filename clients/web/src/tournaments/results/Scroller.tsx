import "./results.css";
import type { ReactNode } from "react";

/** Lets something wide scroll sideways, by keyboard too. */
export function Scroller({ label, children }: { label: string; children: ReactNode }) {
  return (
    // eslint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The arrow keys scroll only what has the focus.
    <div className="scroller" role="group" aria-label={label} tabIndex={0}>
      {children}
    </div>
  );
}
