import type { JsonValue } from "@bufbuild/protobuf";
import { ServerClock } from "./clock.js";
import { type Reply, type Socket } from "./link.js";
import { WritableStore } from "./store.js";
export type ConnectionState = "connecting" | "online" | "offline";
export declare class Connection {
    readonly state: WritableStore<ConnectionState>;
    readonly clock: ServerClock;
    constructor(dial: () => Socket);
    ready(signal: AbortSignal): Promise<void>;
    call(method: string, body: JsonValue, token: string | undefined, listener: (reply: Reply) => void): () => void;
    forgetToken(): void;
    close(): void;
}
