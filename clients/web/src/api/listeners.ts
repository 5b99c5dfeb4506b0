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
