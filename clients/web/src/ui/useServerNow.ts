import { useEffect, useState } from "react";
import { client } from "../api/client";

/** The server's time in milliseconds, renewed at each interval unless stopped. What is worked out from it cannot drift. */
export function useServerNow(intervalMs: number, isStopped = false): number {
  const [now, setNow] = useState(() => client.serverNow());
  useEffect(() => {
    if (isStopped) return;
    const timer = setInterval(() => setNow(client.serverNow()), intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs, isStopped]);
  return now;
}
