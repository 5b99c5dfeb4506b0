import { useState } from "react";
import { type Action, useAction } from "../api/useAction";

/** An action whose error is dropped once `situation` changes, since its cause may have gone. */
export function useActionUntil<Args extends unknown[]>(
  situation: string | number,
  act: (...args: Args) => Promise<unknown>,
): Action<Args> {
  const action = useAction(act);
  const [seen, setSeen] = useState<{ situation: string | number; outdated?: unknown }>({ situation });
  if (seen.situation !== situation) setSeen({ situation, outdated: action.error });
  return { ...action, error: action.error === seen.outdated ? undefined : action.error };
}
