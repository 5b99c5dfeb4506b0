import { useEffect } from "react";
import { type Key, type Query, useQuery } from "../api/useQuery";

const INTERVAL_MS = 5000;

/** A query that is asked again while the page is in view. Watching each game instead would count as a spectator. */
export function usePolled<Data>(key: Key, load: (signal: AbortSignal) => Promise<Data>): Query<Data> {
  const query = useQuery(key, load);
  const { data, error, reload } = query;
  useEffect(() => {
    if (data === undefined && !error) return;
    const timer = setInterval(() => {
      if (document.hidden) return;
      clearInterval(timer);
      reload();
    }, INTERVAL_MS);
    return () => clearInterval(timer);
  }, [data, error, reload]);
  return query;
}
