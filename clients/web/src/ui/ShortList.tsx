import { type ReactNode, useState } from "react";
import { Button } from "./Button";

interface ShortListProps {
  atFirst: number;
  className?: string;
  children: ReactNode[];
}

/** A list that shows a few of its items at first, and twice as many at each request. */
export function ShortList({ atFirst, className, children }: ShortListProps) {
  const [shown, setShown] = useState(atFirst);
  return (
    <>
      <ul className={className}>{children.slice(0, shown)}</ul>
      {children.length > shown && (
        <div className="state compact">
          <Button onClick={() => setShown(2 * shown)}>Show more</Button>
        </div>
      )}
    </>
  );
}
