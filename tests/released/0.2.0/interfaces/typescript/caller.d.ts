import { type DescMessage, type DescMethod, type JsonValue, type Message, type MessageShape } from "@bufbuild/protobuf";
import type { Backoff } from "./backoff.js";
import type { Connection } from "./connection.js";
import { type TurnhallError } from "./error.js";
import type { Held, Sessions } from "./sessions.js";
export interface Tries {
    readonly backoff: Backoff;
    readonly signal: AbortSignal;
    refreshes: number;
}
export declare const pathOf: (method: DescMethod) => string;
export declare const isWrite: (method: DescMethod) => boolean;
export declare function decode<Schema extends DescMessage>(schema: Schema, body: JsonValue | undefined): MessageShape<Schema>;
export declare function encode(method: DescMethod, request: Message): JsonValue;
export declare class Caller {
    readonly connection: Connection;
    readonly sessions: Sessions;
    readonly closed: AbortSignal;
    constructor(connection: Connection, sessions: Sessions, closed: AbortSignal);
    persist(method: DescMethod, request: Message, tries: Tries): Promise<Message>;
    recover(error: TurnhallError, held: Held | undefined, tries: Tries): Promise<void>;
}
export declare function endsSession(error: TurnhallError): boolean;
