import type { DescMethod, Message } from "@bufbuild/protobuf";
import { type Caller } from "./caller.js";
import type { StreamOptions } from "./service.js";
export declare function watch(caller: Caller, method: DescMethod, request: Message, options: StreamOptions): AsyncGenerator<Message<string>, void, unknown>;
