import type { JsonValue } from "@bufbuild/protobuf";
import { Webhook, WebhookVerificationError } from "standardwebhooks";

import { decode } from "../caller.js";
import { failure } from "../error.js";
import { FeedEventSchema, type FeedEvent } from "../generated/turnhall/v1/feed_pb.js";

/** A request's headers, as Node or `fetch` has them. */
export type WebhookHeaders = Headers | Record<string, string | string[] | undefined>;

/**
 * The event in a delivery to a webhook. `body` must be the request's own bytes or text, not parsed JSON.
 * Throws `INVALID_SIGNATURE` if the delivery was forged, changed, or signed more than five minutes from now.
 */
export function verifyWebhook(secret: string, body: string | Uint8Array, headers: WebhookHeaders): FeedEvent {
  if (typeof body !== "string" && !ArrayBuffer.isView(body)) {
    throw new TypeError("A signature covers the body's very bytes. Pass them, and not the parsed JSON.");
  }
  const entries = typeof headers.entries === "function" ? [...(headers as Headers)] : Object.entries(headers);
  const plain = Object.fromEntries(entries.map(([name, value]) => [name, String(value ?? "")]));
  try {
    return decode(FeedEventSchema, new Webhook(secret).verify(body, plain) as JsonValue);
  } catch (error) {
    if (!(error instanceof WebhookVerificationError)) throw error;
    throw failure("UNAUTHENTICATED", `The delivery cannot be trusted: ${error.message}.`, "INVALID_SIGNATURE");
  }
}
