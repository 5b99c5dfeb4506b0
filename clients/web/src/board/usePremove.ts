import { useEffect, useEffectEvent, useState } from "react";

/** A move chosen before the turn. It is played if it turns out to be one of them at its `ply`. */
export function usePremove(ply: number, legalMoves: readonly string[] | undefined, onMove: (move: string) => void) {
  const [premove, setPremove] = useState<{ move: string; ply: number }>();
  const [due, setDue] = useState<{ move: string }>();

  if (premove && legalMoves) {
    setPremove(undefined);
    if (premove.ply === ply && legalMoves.includes(premove.move)) setDue(premove);
  }

  const play = useEffectEvent(onMove);
  useEffect(() => {
    if (due) play(due.move);
  }, [due]);

  return [premove?.move, setPremove] as const;
}
