import type { Game } from "@turnhall/sdk";
import { timeControlLabel } from "./timeControls";

export type Terms = Pick<Game, "timeControl" | "rated"> & { imported?: boolean };

/** "5+3 · Rated". */
export function gameTerms({ timeControl, rated, imported }: Terms): string {
  return imported ? "Imported" : `${timeControlLabel(timeControl)} · ${rated ? "Rated" : "Casual"}`;
}
