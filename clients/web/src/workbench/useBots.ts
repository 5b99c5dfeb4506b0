import { useEffect, useState } from "react";
import { errorSentence } from "../api/errors";
import { stored, useStored } from "../preferences/stored";
import { askBot } from "./api";
import { play, type Shown } from "./bench";
import { seatName } from "./words";

/** Slow enough to follow. */
const PACE_MS = 250;

/** Each seat's level. The author plays a seat that has none. */
export const bots = stored<{ levels: Partial<Record<number, string>>; isPaused: boolean }>(
  "workbench-bots",
  { levels: {}, isPaused: false },
  "sessionStorage",
);

/** Lets the bots move while the end of the game is shown, and says why one could not. */
export function useBots(shown: Shown): string | undefined {
  const { levels, isPaused } = useStored(bots);
  const [failure, setFailure] = useState<{ shown: Shown; level: string; message: string }>();
  const { position } = shown.replay;
  const mayMove = !isPaused && !shown.script.freeFormMoves && position?.step === shown.trial.moves.length;
  const seat = mayMove ? position.movers.find((it) => levels[it]) : undefined;
  const level = seat === undefined ? undefined : levels[seat];

  useEffect(() => {
    if (seat === undefined || !level) return;
    const stop = new AbortController();
    const move = async () => {
      const { move, problem } = await askBot(shown.trial, seat, level, stop.signal);
      if (move === null) throw new Error(problem ?? "It has no legal move.");
      await play(seat, move, stop.signal);
    };
    const fail = (error: unknown) => {
      const message = `The bot of ${seatName(seat)} could not move.\n${errorSentence(error)}`;
      if (!stop.signal.aborted) setFailure({ shown, level, message });
    };
    const timer = setTimeout(() => void move().catch(fail), PACE_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [shown, seat, level]);

  return failure?.shown === shown && failure.level === level ? failure.message : undefined;
}
