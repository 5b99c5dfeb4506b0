type Stored = string | null | undefined;
export interface SessionStorage {
    getItem(key: string): Stored | PromiseLike<Stored>;
    setItem(key: string, value: string): unknown;
    removeItem(key: string): unknown;
}
export declare class Slot {
    readonly loaded: Promise<void>;
    constructor(storage: SessionStorage | undefined, key: string, onChange: (text: string | null) => void);
    get isAsync(): boolean;
    peek(): void;
    reload(): Promise<void>;
    write(text: string | null): void;
    settled(): Promise<void>;
}
export declare function browserStorage(): SessionStorage | undefined;
export {};
