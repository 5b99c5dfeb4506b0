export interface Refusal {
    status: string;
    reason: string;
    message: string;
    details?: {
        metadata?: Record<string, string>;
        retryDelay?: string;
    }[];
}
export declare class TurnhallError extends Error {
    readonly name = "TurnhallError";
    readonly reason: string;
    readonly code: string;
    readonly metadata: Readonly<Partial<Record<string, string>>>;
    readonly retryAfterMs?: number;
    constructor({ status, reason, message, details }: Refusal);
}
export declare function failure(code: string, message: string, reason?: string): TurnhallError;
export declare const unreachable: () => TurnhallError;
export declare const cancelled: () => TurnhallError;
export declare const malformed: (cause: unknown) => TurnhallError;
export declare function isOutage(error: unknown): boolean;
export declare function asRefusal(error: unknown): TurnhallError;
