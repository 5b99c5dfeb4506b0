import { type Message } from "@bufbuild/protobuf";
export interface Cursor {
    afterSequence?: number;
    epoch?: string;
}
export declare function cursorAfter(message: Message): Cursor;
export declare function isHeartbeat(message: Message): boolean;
export declare function isLast(message: Message): boolean;
