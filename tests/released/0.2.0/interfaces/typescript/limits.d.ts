import type { DescMethod, Message } from "@bufbuild/protobuf";
import { type Tries } from "./caller.js";
import type { CallOptions } from "./service.js";
export declare function withRequestId(method: DescMethod, request: Message): Message;
export declare function withinLimits<T>({ signal, timeoutMs }: CallOptions, client: {
    closed?: AbortSignal;
    isOnline: () => boolean;
}, run: (tries: Tries) => Promise<T>): Promise<T>;
