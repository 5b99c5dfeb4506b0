import { durationMs, type Game, remainingMs, type Timestamp, timestampMs } from "@turnhall/sdk";
import { clockFace } from "../catalog/timeControls";
import { classes } from "../ui/classes";
import { useServerNow } from "../ui/useServerNow";

const LOW_MS = 10_000;

/** A seat's time as it stood after `ply` moves. */
function recordedMs({ history, timeControl }: Game, seat: number, ply: number): number | undefined {
  const time =
    history.slice(0, ply).findLast((move) => move.seat === seat)?.clock ?? timeControl?.initial ?? timeControl?.perMove;
  return time && durationMs(time);
}

interface ClockProps {
  game: Game;
  seat: number;
  ply: number;
  isInterrupted: boolean;
}

/**
 * A seat's clock. It goes back with the board only once the game is over. It stands still while the server cannot be
 * heard, and is not red at zero until the server has said so, since the time of an outage is given back.
 */
export function Clock({ game, seat, ply, isInterrupted }: ClockProps) {
  const running = game.clock?.runningSeats.includes(seat) ?? false;
  const now = useServerNow(running ? 100 : 60_000, isInterrupted);
  const left = game.result && ply < game.history.length ? recordedMs(game, seat, ply) : remainingMs(game, seat, now);
  if (left === undefined) return null;
  const low = left < LOW_MS;
  const isKnown = game.result !== undefined || (!isInterrupted && left > 0);
  return (
    <span className={classes("clock", isKnown && running && "running", isKnown && low && "low")} role="timer">
      {clockFace(left)}
      {low && <small>.{Math.floor(left / 100) % 10}</small>}
    </span>
  );
}

/** "0:38 to start". */
export function Countdown({ until, goal }: { until: Timestamp; goal: string }) {
  const left = Math.max(0, timestampMs(until) - useServerNow(250));
  return <span className="countdown">{`${clockFace(left)} to ${goal}`}</span>;
}
