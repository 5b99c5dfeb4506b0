import { Turnhall } from "@turnhall/sdk";
import { useSyncExternalStore } from "react";

/** The page's one connection, to the server that it came from. */
export const client = new Turnhall({ url: location.origin });

/** False while the SDK is trying to reconnect. */
export function useOnline(): boolean {
  return useSyncExternalStore(client.connection.subscribe, client.connection.get) !== "offline";
}

/** A message field that the server always sets, though the generated type cannot say so. */
export function required<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Error("The server's answer was incomplete.");
  return value;
}
