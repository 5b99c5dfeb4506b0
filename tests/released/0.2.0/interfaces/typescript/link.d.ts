import type { JsonObject, JsonValue } from "@bufbuild/protobuf";
import { TurnhallError } from "./error.js";
export interface Socket {
    readonly bufferedAmount: number;
    send(text: string): void;
    close(): void;
    addEventListener(type: "open" | "close" | "error", listener: () => void): void;
    addEventListener(type: "message", listener: (event: {
        data: unknown;
    }) => void): void;
}
export interface Reply {
    body?: JsonObject;
    error?: TurnhallError;
    end?: boolean;
}
interface LinkEvents {
    opened(): void;
    heard(body: JsonObject | undefined): void;
    closed(): void;
}
export declare class Link {
    token: string | undefined;
    constructor(socket: Socket, events: LinkEvents);
    call(method: string, body: JsonValue, token: string | undefined, listener: (reply: Reply) => void): () => void;
    retire(): void;
    close(): void;
}
export {};
