import { type Timestamp, timestampMs } from "@turnhall/sdk";
import { client } from "../api/client";
import { Time } from "../ui/Time";
import { useNow } from "../ui/useNow";

/** "in 4:05" within the hour, and "in 3 hours" before that. */
export function Countdown({ to }: { to: Timestamp }) {
  useNow(250);
  const seconds = Math.ceil((timestampMs(to) - client.serverNow()) / 1000);
  if (seconds >= 3600) return <Time at={to} />;
  if (seconds <= 0) return "now";
  return (
    <span role="timer">
      in {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, "0")}
    </span>
  );
}
