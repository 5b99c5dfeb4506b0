import type { JsonObject } from "@bufbuild/protobuf";
import { type TurnhallError } from "./error.js";
import type { Reply } from "./link.js";
export declare const LONGEST_SILENCE_MS = 35000;
export declare class Inbox {
    constructor(open: (listener: (reply: Reply) => void) => () => void);
    next(signal: AbortSignal): Promise<{
        body: JsonObject;
    } | {
        error: TurnhallError;
    }>;
    close(): void;
}
