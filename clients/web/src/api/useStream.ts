import { type Key, type Query, useSource } from "./useQuery";

/** A stream's messages folded into one value. It is loading for as long as `fold` gives `undefined`. */
export function useStream<Message, State>(
  key: Key,
  open: (signal: AbortSignal) => AsyncIterable<Message>,
  fold: (state: State | undefined, message: Message) => State | undefined,
): Query<State> {
  return useSource(key, async (signal, publish) => {
    let state: State | undefined;
    for await (const message of open(signal)) {
      const next = fold(state, message);
      if (next !== undefined && next !== state) publish(next);
      state = next;
    }
  });
}
