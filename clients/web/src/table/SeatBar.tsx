import type { ReactNode } from "react";
import { layoutOf, sideName } from "../board/position";
import { SideIcon } from "../board/SideIcon";
import { classes } from "../ui/classes";
import type { Match } from "./match";

interface SeatBarProps {
  match: Match;
  seat: number;
  toMove: boolean;
  /** A line under the name, such as the player's absence. */
  note?: ReactNode;
  clock?: ReactNode;
  /** The player's name. */
  children: ReactNode;
}

export function SeatBar({ match: { gameType, sides }, seat, toMove, note, clock, children }: SeatBarProps) {
  const side = sideName(gameType, sides[seat]);
  return (
    <div className={classes("seat-bar", toMove && "to-move")} role="group" aria-label={side}>
      {layoutOf(gameType) ? (
        <SideIcon gameType={gameType} side={sides[seat] ?? ""} />
      ) : (
        <span className="badge">{side}</span>
      )}
      <div className="seat-text">
        <div className="seat-name">{children}</div>
        {note && <div className="muted small">{note}</div>}
      </div>
      {clock}
    </div>
  );
}
