import type { DescMethod, Message } from "@bufbuild/protobuf";
import { type Caller } from "./caller.js";
export declare function watch(caller: Caller, method: DescMethod, request: Message, signal: AbortSignal | undefined): AsyncGenerator<Message<string>, void, unknown>;
