import { type DescMethod, type Message } from "@bufbuild/protobuf";
import { type Caller } from "./caller.js";
import type { CallOptions } from "./service.js";
export declare function call(caller: Caller, method: DescMethod, fields: Message, options: CallOptions): Promise<Message>;
