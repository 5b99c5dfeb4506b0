type Stop = () => void;
export declare function wait<T = undefined>(signal: AbortSignal, start: (done: (value: T) => void) => Stop): Promise<T>;
export declare function waitFor(signal: AbortSignal, promise: Promise<void>): Promise<void>;
export declare function onAbort(signal: AbortSignal | undefined, listener: () => void): Stop;
export declare function after(milliseconds: number, action: () => void): Stop;
export declare function onWindow(event: keyof WindowEventMap, listener: () => void): Stop;
export {};
