import {
  create,
  type DescMethodServerStreaming,
  type DescMethodUnary,
  type DescService,
  type MessageInitShape,
  type MessageShape,
} from "@bufbuild/protobuf";

import type { Caller } from "./caller.js";
import { watch } from "./stream.js";
import { call } from "./unary.js";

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

export function serviceClient<Service extends DescService>(service: Service, caller: Caller): ServiceClient<Service> {
  const functions = service.methods.map((method) => [
    method.localName,
    (fields: Record<string, unknown>, options: CallOptions & StreamOptions = {}) => {
      const request = create(method.input, fields);
      if (method.methodKind === "unary") return call(caller, method, request, options);
      return watch(caller, method, request, options);
    },
  ]);
  return Object.fromEntries(functions) as ServiceClient<Service>;
}
