type Stop = () => void;

/** Waits for a callback, or rejects with the signal's reason. Either way the `Stop` that `start` returned is called. */
export async function wait<T = undefined>(signal: AbortSignal, start: (done: (value: T) => void) => Stop): Promise<T> {
  signal.throwIfAborted();
  const stops: Stop[] = [];
  try {
    return await new Promise<T>((resolve, reject) => {
      stops.push(
        onAbort(signal, () => reject(signal.reason as Error)),
        start(resolve),
      );
    });
  } finally {
    for (const stop of stops) stop();
  }
}

/** Waits for a promise, or rejects with the signal's reason. */
export async function waitFor(signal: AbortSignal, promise: Promise<void>): Promise<void> {
  const settled = promise.catch(() => undefined);
  await wait(signal, (done) => {
    void settled.then(() => done(undefined));
    return () => undefined;
  });
  await promise;
}

/** Node warns of a leak at eleven listeners on a signal, so all who wait for one share a listener. */
const waiting = new WeakMap<EventTarget, Set<() => void>>();

function tellWaiting(this: AbortSignal): void {
  for (const listener of waiting.get(this) ?? []) listener();
}

export function onAbort(signal: AbortSignal | undefined, listener: () => void): Stop {
  if (signal?.aborted) listener();
  if (!signal || signal.aborted) return () => undefined;
  const listeners = waiting.get(signal) ?? new Set();
  if (listeners.size === 0) signal.addEventListener("abort", tellWaiting);
  waiting.set(signal, listeners.add(listener));
  return () => {
    if (listeners.delete(listener) && listeners.size === 0) signal.removeEventListener("abort", tellWaiting);
  };
}

export function after(milliseconds: number, action: () => void): Stop {
  const timer = setTimeout(action, milliseconds);
  return () => clearTimeout(timer);
}

/** Listens to the browser's window. Elsewhere there is nothing to hear. */
export function onWindow(event: keyof WindowEventMap, listener: () => void): Stop {
  const { window } = globalThis as { window?: Partial<EventTarget> };
  window?.addEventListener?.(event, listener);
  return () => window?.removeEventListener?.(event, listener);
}
