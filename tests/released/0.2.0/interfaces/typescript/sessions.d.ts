import type { Session } from "./generated/turnhall/v1/account_pb.js";
import { Slot, type SessionStorage } from "./storage.js";
import { WritableStore } from "./store.js";
export interface SignedIn {
    readonly playerId: string;
}
export interface SessionGrant {
    player?: {
        id: string;
    };
    session?: Pick<Session, "accessToken" | "refreshToken">;
}
export interface Held extends SignedIn {
    readonly signIn: string;
    readonly accessToken: string;
    readonly refreshToken: string;
}
export declare class Sessions {
    readonly signedIn: WritableStore<SignedIn | undefined>;
    readonly slot: Slot;
    loading: Promise<void> | undefined;
    constructor(storage: SessionStorage | undefined, key: string);
    current(): Held | undefined;
    begin(playerId: string, { accessToken, refreshToken }: Pick<Session, "accessToken" | "refreshToken">): void;
    renew(stale: Held, { accessToken, refreshToken }: Session): void;
    end(ended: Held): void;
}
