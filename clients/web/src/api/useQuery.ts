import { useCallback, useEffect, useEffectEvent, useState } from "react";
import { useOnline } from "./client";
import { useMyId } from "./session";

export interface Query<Data> {
  /** Undefined while loading. A reload keeps the old data until the new has come. */
  data: Data | undefined;
  error: unknown;
  reload: () => void;
}

/** Names what is asked for: a new key starts afresh, and `undefined` asks for nothing. */
export type Key = string | undefined;

type Source<Data> = (signal: AbortSignal, publish: (data: Data) => void) => Promise<void>;

/** Runs a source of values while its key is on the page. One that failed runs again after a reconnection or a sign-in. */
export function useSource<Data>(key: Key, source: Source<Data>): Query<Data> {
  const [latest, setLatest] = useState<{ key: Key; data?: Data; error?: unknown }>();
  const [attempt, setAttempt] = useState(0);
  const run = useEffectEvent(source);

  useEffect(() => {
    if (key === undefined) return;
    const stop = new AbortController();
    const { signal } = stop;
    run(signal, (data) => {
      if (!signal.aborted) setLatest({ key, data });
    }).catch((error: unknown) => {
      if (!signal.aborted) setLatest({ key, error });
    });
    return () => stop.abort();
  }, [key, attempt]);

  const reload = useCallback(() => {
    setLatest((old) => (old?.error ? undefined : old));
    setAttempt((count) => count + 1);
  }, []);

  const current = latest?.key === key ? latest : undefined;
  const online = useOnline();
  const situation = `${String(online)} ${useMyId() ?? ""}`;
  const [lastSituation, setLastSituation] = useState(situation);
  if (situation !== lastSituation) {
    setLastSituation(situation);
    if (online && current?.error) reload();
  }

  return { data: current?.data, error: current?.error, reload };
}

/** The answer to one call. */
export function useQuery<Data>(key: Key, load: (signal: AbortSignal) => Promise<Data>): Query<Data> {
  return useSource(key, async (signal, publish) => publish(await load(signal)));
}
