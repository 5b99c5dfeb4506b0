import { isOutage, TurnhallError } from "@turnhall/sdk";
import { useEffect, useState } from "react";
import { client } from "./client";

export interface Action<Args extends unknown[]> {
  run: (...args: Args) => void;
  busy: boolean;
  /** Why the last run failed. Show it beside its cause, with `ErrorText`. */
  error: unknown;
  /** Forgets the error, once the user has changed what caused it. */
  clear: () => void;
}

/**
 * Something that the user sets off, such as a write. Its error goes when its cause does: when `situation` changes,
 * the connection returns, another player signs in, or the wait that the server asked for is over.
 */
export function useAction<Args extends unknown[]>(
  act: (...args: Args) => Promise<unknown>,
  situation?: string | number,
): Action<Args> {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<{ error: unknown; situation: typeof situation }>();
  if (failure && failure.situation !== situation) setFailure(undefined);
  const error = failure?.error;

  useEffect(() => {
    if (!(error instanceof TurnhallError)) return;
    const clear = () => setFailure(undefined);
    const timer = error.reason === "RATE_LIMITED" ? setTimeout(clear, error.retryAfterMs) : undefined;
    const stops = [
      client.session.subscribe(clear),
      client.connection.subscribe(() => {
        if (isOutage(error) && client.connection.get() === "online") clear();
      }),
    ];
    return () => {
      clearTimeout(timer);
      for (const stop of stops) stop();
    };
  }, [error]);

  return {
    busy,
    error,
    clear: () => setFailure(undefined),
    run(...args) {
      setBusy(true);
      setFailure(undefined);
      act(...args).then(
        () => setBusy(false),
        (error: unknown) => {
          setBusy(false);
          setFailure({ error, situation });
        },
      );
    },
  };
}
