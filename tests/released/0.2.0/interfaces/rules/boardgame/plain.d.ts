export declare function plain(value: unknown): unknown;
