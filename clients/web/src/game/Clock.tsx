import { type Game, remainingMs, type Timestamp, timestampMs } from "@turnhall/sdk";
import { clockFace } from "../catalog/timeControls";
import { classes } from "../ui/classes";
import { useServerNow } from "../ui/useServerNow";

const LOW_MS = 10_000;

export function Clock({ game, seat }: { game: Game; seat: number }) {
  const running = seat === game.turn && game.clock?.runningSince !== undefined;
  const left = remainingMs(game, seat, useServerNow(running ? 50 : 60_000));
  if (left === undefined) return null;
  const low = left < LOW_MS;
  return (
    <span className={classes("clock", running && "running", low && "low")} role="timer">
      {clockFace(left)}
      {low && <small>.{Math.floor(left / 100) % 10}</small>}
    </span>
  );
}

export function Countdown({ to }: { to: Timestamp }) {
  return clockFace(Math.max(0, timestampMs(to) - useServerNow(250)));
}
