import { type DescMethodServerStreaming, type DescMethodUnary, type DescService, type MessageInitShape, type MessageShape } from "@bufbuild/protobuf";
import type { Caller } from "./caller.js";
export interface CallOptions {
    signal?: AbortSignal;
    timeoutMs?: number;
}
export type StreamOptions = Pick<CallOptions, "signal">;
export type ServiceClient<Service extends DescService> = {
    readonly [Name in keyof Service["method"]]: Service["method"][Name] extends DescMethodUnary<infer In, infer Out> ? (request: MessageInitShape<In>, options?: CallOptions) => Promise<MessageShape<Out>> : Service["method"][Name] extends DescMethodServerStreaming<infer In, infer Out> ? (request: MessageInitShape<In>, options?: StreamOptions) => AsyncIterable<MessageShape<Out>> : never;
};
export declare function serviceClient<Service extends DescService>(service: Service, caller: Caller): ServiceClient<Service>;
