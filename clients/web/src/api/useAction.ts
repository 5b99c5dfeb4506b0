import { useState } from "react";

export interface Action<Args extends unknown[]> {
  run: (...args: Args) => void;
  busy: boolean;
  /** Why the last run failed. Show it beside its cause, with `ErrorText`. */
  error: unknown;
}

/** Something that the user sets off, such as a write. */
export function useAction<Args extends unknown[]>(act: (...args: Args) => Promise<unknown>): Action<Args> {
  const [state, setState] = useState<{ busy: boolean; error?: unknown }>({ busy: false });
  return {
    busy: state.busy,
    error: state.error,
    run(...args) {
      setState({ busy: true });
      act(...args).then(
        () => setState({ busy: false }),
        (error: unknown) => setState({ busy: false, error }),
      );
    },
  };
}
