import { type FeedEvent } from "../generated/turnhall/v1/feed_pb.js";
export type WebhookHeaders = Headers | Record<string, string | string[] | undefined>;
export declare function verifyWebhook(secret: string, body: string | Uint8Array, headers: WebhookHeaders): FeedEvent;
