import type { Session } from "./generated/turnhall/v1/account_pb.js";
import { WritableStore } from "./store.js";
export interface SessionStorage {
    getItem(key: string): string | null;
    setItem(key: string, value: string): void;
    removeItem(key: string): void;
}
export interface SignedIn {
    readonly playerId: string;
}
export interface Held extends SignedIn {
    readonly signIn: string;
    readonly accessToken: string;
    readonly refreshToken: string;
}
export declare class Sessions {
    readonly signedIn: WritableStore<SignedIn | undefined>;
    constructor(storage: SessionStorage | undefined, key: string);
    current(): Held | undefined;
    begin(playerId: string, { accessToken, refreshToken }: Session): void;
    renew(stale: Held, { accessToken, refreshToken }: Session): void;
    end(ended: Held): void;
}
export declare function browserStorage(): SessionStorage | undefined;
