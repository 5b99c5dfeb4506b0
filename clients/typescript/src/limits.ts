import type { DescMethod, Message } from "@bufbuild/protobuf";

import { Backoff } from "./backoff.js";
import { isWrite, type Tries } from "./caller.js";
import { cancelled, failure, unreachable } from "./error.js";
import { randomId } from "./random.js";
import type { CallOptions } from "./service.js";
import { after, onAbort } from "./waiting.js";

const DEFAULT_TIMEOUT_MS = 30_000;

/** A write with an id happens once, however often it has to be sent. */
export function withRequestId(method: DescMethod, request: Message): Message {
  if (!isWrite(method) || (request as { requestId?: string }).requestId) return request;
  return Object.assign({}, request, { requestId: randomId() });
}

/** Runs a unary call's tries until its time is up, or a signal cancels it. */
export async function withinLimits<T>(
  { signal, timeoutMs = DEFAULT_TIMEOUT_MS }: CallOptions,
  client: { closed?: AbortSignal; isOnline: () => boolean },
  run: (tries: Tries) => Promise<T>,
): Promise<T> {
  const ending = new AbortController();
  const timeOut = () =>
    ending.abort(
      client.isOnline() ? failure("DEADLINE_EXCEEDED", "The server did not answer in time.") : unreachable(),
    );
  const stops = [signal, client.closed].map((cause) => onAbort(cause, () => ending.abort(cancelled())));
  if (Number.isFinite(timeoutMs)) stops.push(after(timeoutMs, timeOut));
  try {
    ending.signal.throwIfAborted();
    return await run({ backoff: new Backoff(timeoutMs), signal: ending.signal, refreshes: 0 });
  } finally {
    for (const stop of stops) stop();
  }
}
