import { useEffect, useState } from "react";
import { client } from "../api/client";

/** The server's time in milliseconds, renewed at each interval. What is worked out from it cannot drift. */
export function useServerNow(intervalMs: number): number {
  const [now, setNow] = useState(() => client.serverNow());
  useEffect(() => {
    const timer = setInterval(() => setNow(client.serverNow()), intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs]);
  return now;
}
