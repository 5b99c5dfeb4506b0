export declare function baseUrl(address: string | URL, protocol: "http" | "ws"): string;
