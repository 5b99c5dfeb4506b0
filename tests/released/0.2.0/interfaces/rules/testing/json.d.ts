export declare function toJson(value: unknown, path: string): string;
