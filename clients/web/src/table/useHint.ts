import { useState } from "react";
import { useAction } from "../api/useAction";
import type { Match } from "./match";

/** A suggested move, for as long as the position that it was asked for stands. */
export function useHint({ position }: Match, suggest: () => Promise<{ move: string }>) {
  const [found, setFound] = useState<{ position: string; move: string }>();
  const ask = useAction(async () => setFound({ position, move: (await suggest()).move }), position);
  return { ...ask, move: found?.position === position ? found.move : undefined };
}
