import { type TurnhallError } from "./error.js";
export declare function pauseMs(failures: number): number;
export declare class Backoff {
    metOutage: boolean;
    constructor(limitMs?: number);
    after(error: TurnhallError, signal: AbortSignal): Promise<void>;
}
