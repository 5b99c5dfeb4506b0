import type { Enumerated } from "./library.js";
export interface Call {
    isEvent: boolean;
    name: string;
    args: unknown[];
}
export declare function parseCall(text: string): Call | undefined;
export declare function formatCall({ isEvent, name, args }: Call): string;
export declare function enumeratedCall(item: Enumerated): Call;
