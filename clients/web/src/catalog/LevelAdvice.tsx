import { useEffect } from "react";
import { stored, useStored } from "../preferences/stored";
import { Button } from "../ui/Button";
import { NUMBERS } from "./botLevels";

const LONG_RUN = 3;
const STEP = 100;

/** The latest results in a game type, all against one level. */
interface Run {
  level: number;
  /** Wins in a row or, if negative, losses. */
  length: number;
  lastGame: string;
}

const runs = stored<Record<string, Run | undefined>>("bot-runs", {});

interface LevelAdviceProps {
  /** Tells this game from the one before, so that it counts once. */
  game: string;
  gameType: string;
  level: number;
  /** The user's. */
  score: number;
  /** The highest number on offer. */
  most: number;
  onPlay: (level: string) => void;
}

/** Counts a game against a numbered bot, and after a run of wins or losses suggests a step up or down. */
export function LevelAdvice({ game, gameType, level, score, most, onPlay }: LevelAdviceProps) {
  useEffect(() => {
    const before = runs.get()[gameType];
    if (before?.lastGame === game) return;
    const sign = Number(score === 1) - Number(score === 0);
    const goesOn = before?.level === level && Math.sign(before.length) === sign;
    runs.update({ [gameType]: { level, length: (goesOn ? before.length : 0) + sign, lastGame: game } });
  }, [game, gameType, level, score]);

  const run = useStored(runs)[gameType];
  if (run?.lastGame !== game || Math.abs(run.length) < LONG_RUN) return null;
  const next = Math.min(Math.max(level + STEP * Math.sign(run.length), NUMBERS.least), most);
  if (next === level) return null;
  return (
    <div className="actions">
      <p>
        You have {run.length > 0 ? "won" : "lost"} {Math.abs(run.length)} in a row against level {level}.
      </p>
      <Button icon="bot" onClick={() => onPlay(String(next))}>
        Try level {next}
      </Button>
    </div>
  );
}
