import "./ratingShift.css";
import type { RatingChange } from "@turnhall/sdk";
import { classes } from "../ui/classes";

type Change = Pick<RatingChange, "ratingBefore" | "ratingAfter">;

/** "+12", "−8" or "±0". */
export function shiftLabel({ ratingBefore, ratingAfter }: Change): string {
  const shift = ratingAfter - ratingBefore;
  if (shift === 0) return "±0";
  return shift > 0 ? `+${shift}` : `−${-shift}`;
}

export function RatingShift({ change }: { change: Change }) {
  const shift = change.ratingAfter - change.ratingBefore;
  return <span className={classes("rating-shift", shift > 0 && "up", shift < 0 && "down")}>{shiftLabel(change)}</span>;
}
