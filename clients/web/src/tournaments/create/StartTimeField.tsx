import { useEffect, useRef } from "react";
import { TextField } from "../../ui/Field";
import { useServerNow } from "../../ui/useServerNow";
import type { DraftProps } from "./draft";

/** A tournament that starts before anyone can join it is cancelled. */
const SHORTEST_NOTICE_MS = 60_000;
const TOO_SOON = "Choose a time at least a minute from now, so that players can join.";

/** Its time can become too soon while the rest of the form is being filled in. */
export function StartTimeField({ draft, change, errors }: DraftProps) {
  const input = useRef<HTMLInputElement>(null);
  const isTooSoon = new Date(draft.startTime).getTime() - useServerNow(1000) < SHORTEST_NOTICE_MS;
  useEffect(() => input.current?.setCustomValidity(isTooSoon ? TOO_SOON : ""), [isTooSoon]);
  return (
    <TextField
      ref={input}
      label="Start time (optional)"
      type="datetime-local"
      hint="Without one, it starts when you say."
      error={isTooSoon ? TOO_SOON : errors.startTime}
      value={draft.startTime}
      onChange={({ target }) => change({ startTime: target.value })}
    />
  );
}
