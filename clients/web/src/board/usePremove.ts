import { useEffect, useEffectEvent, useState } from "react";

/** A move chosen before the legal moves are known. It is played if it turns out to be one of them at its `ply`. */
export function usePremove(ply: number, legalMoves: readonly string[] | undefined, onMove: (move: string) => void) {
  const [premove, setPremove] = useState<{ move: string; ply: number }>();
  const [due, setDue] = useState<{ move: string }>();

  if (premove && legalMoves) {
    const move = [premove.move, `${premove.move}q`].find((it) => legalMoves.includes(it));
    setPremove(undefined);
    if (move && premove.ply === ply) setDue({ move });
  }

  const play = useEffectEvent(onMove);
  useEffect(() => {
    if (due) play(due.move);
  }, [due]);

  return [premove?.move, setPremove] as const;
}
