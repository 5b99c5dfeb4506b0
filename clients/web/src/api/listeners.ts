import { useSyncExternalStore } from "react";

export interface Listeners {
  subscribe: (listener: () => void) => () => void;
  notify: () => void;
}

/** Those who follow a value that is kept outside React, in the form that `useSyncExternalStore` takes. */
export function createListeners(): Listeners {
  const listeners = new Set<() => void>();
  return {
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    notify() {
      for (const listener of listeners) listener();
    },
  };
}

export interface Shared<Value> {
  get: () => Value;
  set: (value: Value) => void;
  subscribe: Listeners["subscribe"];
}

/** A value that is kept outside React, for as long as the page lives. */
export function shared<Value>(value: Value): Shared<Value> {
  const { subscribe, notify } = createListeners();
  return {
    get: () => value,
    set(next) {
      value = next;
      notify();
    },
    subscribe,
  };
}

export function useShared<Value>({ subscribe, get }: Pick<Shared<Value>, "get" | "subscribe">): Value {
  return useSyncExternalStore(subscribe, get);
}
