import {
  create,
  type DescMethod,
  type DescMethodServerStreaming,
  type DescMethodUnary,
  type DescService,
  type Message,
  type MessageInitShape,
  type MessageShape,
} from "@bufbuild/protobuf";

export interface CallOptions {
  /** Aborting it rejects a unary call with `CANCELLED`, and ends a stream without an error. */
  signal?: AbortSignal;
  /** How long a unary call may take, retries included. The default is 30 s. */
  timeoutMs?: number;
}

export interface StreamOptions extends Pick<CallOptions, "signal"> {
  /** Called with true when the stream breaks off, and with false when it goes on again. */
  onInterrupted?: (isInterrupted: boolean) => void;
}

/** A function for each of a service's RPCs. */
export type ServiceClient<Service extends DescService> = {
  readonly [Name in keyof Service["method"]]: Service["method"][Name] extends DescMethodUnary<infer In, infer Out>
    ? (request: MessageInitShape<In>, options?: CallOptions) => Promise<MessageShape<Out>>
    : Service["method"][Name] extends DescMethodServerStreaming<infer In, infer Out>
      ? (request: MessageInitShape<In>, options?: StreamOptions) => AsyncIterable<MessageShape<Out>>
      : never;
};

/** How a client's calls reach the server. */
export interface Channel {
  call(method: DescMethod, request: Message, options: CallOptions): Promise<Message>;
  watch(method: DescMethod, request: Message, options: StreamOptions): AsyncIterable<Message>;
}

/** Each player's client's own, on which staff also make admin calls. */
export const channels = new WeakMap<object, Channel>();

export function serviceClient<Service extends DescService>(service: Service, channel: Channel): ServiceClient<Service> {
  const functions = service.methods.map((method) => [
    method.localName,
    (fields: Record<string, unknown>, options: CallOptions & StreamOptions = {}) => {
      const request = create(method.input, fields);
      if (method.methodKind === "unary") return channel.call(method, request, options);
      return channel.watch(method, request, options);
    },
  ]);
  return Object.fromEntries(functions) as ServiceClient<Service>;
}
