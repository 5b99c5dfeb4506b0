export interface Store<T> {
    readonly get: () => T;
    readonly subscribe: (listener: () => void) => () => void;
}
export declare class WritableStore<T> implements Store<T> {
    constructor(value: T);
    readonly get: () => T;
    readonly subscribe: (listener: () => void) => () => undefined;
    set(value: T): void;
}
