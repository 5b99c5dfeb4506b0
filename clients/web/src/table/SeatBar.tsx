import type { ReactNode } from "react";
import { layoutOf, sideName } from "../board/position";
import { SideIcon } from "../board/SideIcon";
import { classes } from "../ui/classes";
import { type Match, piecesAt } from "./match";
import { Material } from "./Material";

interface SeatBarProps {
  match: Match;
  /** How many moves are on the board. */
  ply: number;
  seat: number;
  toMove: boolean;
  rating?: ReactNode;
  /** Something urgent, such as the player's absence. It takes the place of the rating and the material. */
  note?: ReactNode;
  clock?: ReactNode;
  /** The player's name. */
  children: ReactNode;
}

export function SeatBar({ match, ply, seat, toMove, rating, note, clock, children }: SeatBarProps) {
  const { gameType, sides } = match;
  const layout = layoutOf(gameType);
  const side = sideName(gameType, sides[seat]);
  return (
    <div className={classes("seat-bar", toMove && "to-move")} role="group" aria-label={side}>
      {layout ? <SideIcon gameType={gameType} side={sides[seat] ?? ""} /> : <span className="badge">{side}</span>}
      <div className="seat-text">
        <div className="seat-name">{children}</div>
        <div className="seat-details muted small">
          {!note && rating}
          {note ?? (layout?.kind === "chess" && <Material pieces={piecesAt(match, layout, ply)} seat={seat} />)}
        </div>
      </div>
      {clock}
    </div>
  );
}
