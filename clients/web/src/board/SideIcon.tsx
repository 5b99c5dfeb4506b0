import "./pieces.css";
import { Mark, Piece } from "./Piece";
import { layoutOf } from "./position";

/** A side's king or mark. A plugged-in game has none. */
export function SideIcon({ gameType, side }: { gameType: string; side: string }) {
  const kind = layoutOf(gameType)?.kind;
  if (!kind) return null;
  return (
    <span className={`side-icon ${kind}`}>
      {kind === "chess" ? <Piece piece={side === "white" ? "K" : "k"} /> : <Mark piece={side} />}
    </span>
  );
}
