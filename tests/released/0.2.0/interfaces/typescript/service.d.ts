import { type DescMethod, type DescMethodServerStreaming, type DescMethodUnary, type DescService, type Message, type MessageInitShape, type MessageShape } from "@bufbuild/protobuf";
export interface CallOptions {
    signal?: AbortSignal;
    timeoutMs?: number;
}
export interface StreamOptions extends Pick<CallOptions, "signal"> {
    onInterrupted?: (isInterrupted: boolean) => void;
}
export type ServiceClient<Service extends DescService> = {
    readonly [Name in keyof Service["method"]]: Service["method"][Name] extends DescMethodUnary<infer In, infer Out> ? (request: MessageInitShape<In>, options?: CallOptions) => Promise<MessageShape<Out>> : Service["method"][Name] extends DescMethodServerStreaming<infer In, infer Out> ? (request: MessageInitShape<In>, options?: StreamOptions) => AsyncIterable<MessageShape<Out>> : never;
};
export interface Channel {
    call(method: DescMethod, request: Message, options: CallOptions): Promise<Message>;
    watch(method: DescMethod, request: Message, options: StreamOptions): AsyncIterable<Message>;
}
export declare const channels: WeakMap<object, Channel>;
export declare function serviceClient<Service extends DescService>(service: Service, channel: Channel): ServiceClient<Service>;
