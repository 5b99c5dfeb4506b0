import { type Timestamp, timestampDate } from "@turnhall/sdk";
import { useNow } from "./useNow";

const UNITS = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

/** A moment as "5 minutes ago" or "in 2 hours". */
export function Time({ at }: { at: Timestamp | undefined }) {
  const now = useNow(20_000);
  if (!at) return null;
  const date = timestampDate(at);
  const seconds = (date.getTime() - now) / 1000;
  const unit = UNITS.find(([, length]) => Math.abs(seconds) >= length);
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {unit ? relative.format(Math.round(seconds / unit[1]), unit[0]) : "just now"}
    </time>
  );
}
