import { useSyncExternalStore } from "react";
import { createListeners } from "../api/listeners";

export interface Stored<Value> {
  get: () => Value;
  update: (change: Partial<Value>) => void;
  subscribe: (listener: () => void) => () => void;
}

/** A record that outlives a reload. Where storage is refused, it lasts as long as the page. */
export function stored<Value extends object>(
  name: string,
  defaults: Value,
  area: "localStorage" | "sessionStorage" = "localStorage",
): Stored<Value> {
  const key = `turnhall.${name}`;
  const { subscribe, notify } = createListeners();

  function read(): Value {
    try {
      return { ...defaults, ...(JSON.parse(window[area].getItem(key) ?? "{}") as Partial<Value>) };
    } catch {
      return defaults;
    }
  }

  let value = read();
  function publish(next: Value) {
    value = next;
    notify();
  }

  addEventListener("storage", (event) => {
    if (event.key === key) publish(read());
  });

  return {
    get: () => value,
    update(change) {
      publish({ ...value, ...change });
      try {
        window[area].setItem(key, JSON.stringify(value));
      } catch {
        // The value still holds in memory.
      }
    },
    subscribe,
  };
}

export function useStored<Value>(store: Stored<Value>): Value {
  return useSyncExternalStore(store.subscribe, store.get);
}
