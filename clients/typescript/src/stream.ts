import type { DescMethod, Message } from "@bufbuild/protobuf";

import { Backoff } from "./backoff.js";
import { decode, encode, pathOf, type Caller, type Tries } from "./caller.js";
import { cursorAfter, isHeartbeat, isLast, type Cursor } from "./cursors.js";
import { isOutage } from "./error.js";
import { AccountService } from "./generated/turnhall/v1/account_pb.js";
import { Inbox } from "./inbox.js";
import type { StreamOptions } from "./service.js";
import { onAbort, waitFor } from "./waiting.js";

/** A stream's messages without its heartbeats, resumed through every outage. An abort ends it without an error. */
export async function* watch(caller: Caller, method: DescMethod, request: Message, options: StreamOptions) {
  const { signal, onInterrupted } = options;
  const { connection, sessions } = caller;
  const ending = new AbortController();
  const stops = [signal, caller.closed].map((cause) => onAbort(cause, () => ending.abort()));
  const freshTries = (): Tries => ({ backoff: new Backoff(), signal: ending.signal, refreshes: 0 });
  let tries = freshTries();
  let cursor: Cursor = {};
  let isInterrupted = false;
  const setInterrupted = (value: boolean) => {
    if (value !== isInterrupted) onInterrupted?.(value);
    isInterrupted = value;
  };
  try {
    if (sessions.loading) await waitFor(ending.signal, sessions.loading);
    let reader = sessions.current()?.playerId;
    for (;;) {
      await connection.ready(ending.signal);
      ending.signal.throwIfAborted();
      const held = sessions.current();
      // Each player's notifications have numbers of their own.
      if (method === AccountService.method.watchNotifications && held?.playerId !== reader) {
        cursor = { afterSequence: undefined };
      }
      reader = held?.playerId;
      const body = encode(method, { ...request, ...cursor });
      const inbox = new Inbox((listener) => connection.call(pathOf(method), body, held?.accessToken, listener));
      const stopListening = [
        sessions.signedIn.subscribe(() => inbox.close()),
        onAbort(ending.signal, () => inbox.close()),
      ];
      let next;
      try {
        while ("body" in (next = await inbox.next(ending.signal))) {
          const message = decode(method.output, next.body);
          tries = freshTries();
          setInterrupted(false);
          if (isHeartbeat(message)) continue;
          cursor = { ...cursor, ...cursorAfter(message) };
          yield message;
          if (isLast(message)) return;
        }
      } finally {
        for (const stop of stopListening) stop();
        inbox.close();
      }
      if (sessions.current()?.signIn !== held?.signIn) continue;
      if (isOutage(next.error)) setInterrupted(true);
      await caller.recover(next.error, held, tries);
    }
  } catch (error) {
    if (!ending.signal.aborted) throw error;
  } finally {
    for (const stop of stops) stop();
  }
}
