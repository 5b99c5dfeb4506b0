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

export function onAbort(signal: AbortSignal | undefined, listener: () => void): Stop {
  if (signal?.aborted) listener();
  signal?.addEventListener("abort", listener);
  return () => signal?.removeEventListener("abort", listener);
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
