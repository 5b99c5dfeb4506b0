import { type Timestamp, timestampMs } from "@turnhall/sdk";
import { clockFace } from "../catalog/timeControls";
import { Time } from "../ui/Time";
import { useServerNow } from "../ui/useServerNow";

const HOUR_MS = 3_600_000;

/** "in 4:05" within the hour, and "in 3 hours" before that. */
export function Countdown({ to }: { to: Timestamp }) {
  const left = timestampMs(to) - useServerNow(250);
  if (left >= HOUR_MS) return <Time at={to} />;
  return left < 1000 ? "now" : `in ${clockFace(left)}`;
}
