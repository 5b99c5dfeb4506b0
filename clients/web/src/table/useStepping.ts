import { useEffect, useEffectEvent, useState } from "react";

export interface Stepping {
  /** How many moves are on the board. */
  ply: number;
  isLatest: boolean;
  goTo: (ply: number) => void;
}

/** Which of a game's positions is shown. It follows the game unless the user has stepped back. */
export function useStepping(moveCount: number): Stepping {
  const [earlier, setEarlier] = useState<number>();
  if (earlier !== undefined && earlier >= moveCount) setEarlier(undefined);
  const ply = Math.min(earlier ?? moveCount, moveCount);
  const goTo = (next: number) => setEarlier(Math.max(0, next));
  const stepping = { ply, isLatest: ply === moveCount, goTo };
  useStepKeys(stepping);
  return stepping;
}

export function useStepKeys({ ply, goTo }: Stepping): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const next = { ArrowLeft: ply - 1, ArrowRight: ply + 1, Home: 0, End: Infinity }[event.key];
    const isTaken = event.defaultPrevented || (event.target as Element).closest("input, select, textarea, dialog");
    if (next === undefined || isTaken || event.altKey || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    goTo(next);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}
