export declare function randomId(): string;
