import { toBinary, type DescMethod, type DescMethodUnary, type Message } from "@bufbuild/protobuf";
import { createClient, type Transport } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";

import { Backoff } from "../backoff.js";
import { isOutage, malformed, unreachable, type TurnhallError } from "../error.js";
import {
  FeedAdminService,
  type WatchEventsRequest,
  type WatchEventsResponse,
} from "../generated/turnhall/v1/feed_pb.js";
import { LONGEST_SILENCE_MS } from "../inbox.js";
import { withinLimits, withRequestId } from "../limits.js";
import type { CallOptions, Channel, StreamOptions } from "../service.js";
import { after, onAbort } from "../waiting.js";
import { refusalOf } from "./refusal.js";

type Next = { page: WatchEventsResponse } | { error: TurnhallError };

/** Sends admin calls over gRPC-Web, since a browser's kind of WebSocket cannot carry the key. */
export class AdminChannel implements Channel {
  readonly #transport: Transport;
  readonly #headers: Record<string, string>;

  constructor(baseUrl: string, adminKey: string) {
    this.#transport = createGrpcWebTransport({ baseUrl });
    this.#headers = { authorization: `Bearer ${adminKey}` };
  }

  call(method: DescMethod, fields: Message, options: CallOptions): Promise<Message> {
    const [unary, request] = [method as DescMethodUnary, withRequestId(method, fields)];
    let isOnline = true;
    return withinLimits(options, { isOnline: () => isOnline }, async ({ backoff, signal }) => {
      check(method, request);
      for (;;) {
        try {
          return (await this.#transport.unary(unary, signal, undefined, this.#headers, request)).message;
        } catch (error) {
          signal.throwIfAborted();
          const refusal = refusalOf(error);
          isOnline = !isOutage(refusal);
          await backoff.after(refusal, signal);
        }
      }
    });
  }

  /** The feed, which is the only admin stream, without its heartbeats and resumed through every outage. */
  async *watch(
    method: DescMethod,
    fields: Message,
    { signal = new AbortController().signal, ...options }: StreamOptions,
  ) {
    check(method, fields);
    const request = { ...fields } as WatchEventsRequest;
    let backoff = new Backoff();
    let isInterrupted = false;
    const setInterrupted = (value: boolean) => {
      if (value !== isInterrupted) options.onInterrupted?.(value);
      isInterrupted = value;
    };
    try {
      for (;;) {
        for await (const next of this.#open(request, signal)) {
          signal.throwIfAborted();
          if ("error" in next) {
            if (isOutage(next.error)) setInterrupted(true);
            await backoff.after(next.error, signal);
            continue;
          }
          backoff = new Backoff();
          setInterrupted(false);
          if (!next.page.cursor) continue;
          request.after = next.page.cursor;
          yield next.page;
        }
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  /** One opening's pages, and then why there are no more. */
  async *#open(request: WatchEventsRequest, signal: AbortSignal): AsyncGenerator<Next> {
    const opening = new AbortController();
    const hangUp = () => opening.abort();
    const stopListening = onAbort(signal, hangUp);
    let stopTimer = after(LONGEST_SILENCE_MS, hangUp);
    let error = unreachable();
    try {
      const feed = createClient(FeedAdminService, this.#transport);
      for await (const page of feed.watchEvents(request, { signal: opening.signal, headers: this.#headers })) {
        // The time that the reader takes is not the server's silence.
        stopTimer();
        yield { page };
        stopTimer = after(LONGEST_SILENCE_MS, hangUp);
      }
    } catch (cause) {
      error = refusalOf(cause);
    } finally {
      stopTimer();
      stopListening();
      hangUp();
    }
    yield { error };
  }
}

/** The transport's own refusal of a request that it cannot encode would look like an outage. */
function check(method: DescMethod, request: Message): void {
  try {
    toBinary(method.input, request);
  } catch (error) {
    throw malformed(error);
  }
}
