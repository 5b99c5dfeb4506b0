export interface Ctx {
    numPlayers: number;
    playOrder: string[];
    playOrderPos: number;
    currentPlayer: string;
    activePlayers: Record<string, string | null> | null;
    turn: number;
    phase: string | null;
    gameover?: unknown;
}
export interface State {
    G: unknown;
    ctx: Ctx;
    plugins: Record<string, {
        data?: unknown;
        api?: unknown;
    }>;
    transients?: {
        error: {
            payload?: {
                plugin: string;
                message: string;
            };
        };
    };
}
export interface Plugin {
    name: string;
    api?: unknown;
    action?: unknown;
    fnWrap?: unknown;
    playerView?: unknown;
}
export type Hook = "onBegin" | "onMove" | "onEnd" | "endIf";
export type Turn = Partial<Record<Hook, unknown>> & {
    wrapped?: Record<Hook, (state: State) => unknown>;
};
export interface Action {
    type: string;
    payload: {
        type: string;
        args: unknown[];
        playerID: string;
    };
}
export type Enumerated = Action | {
    move: string;
    args?: unknown;
} | {
    event: string;
    args?: unknown;
};
export interface Definition {
    name?: string;
    setup?: unknown;
    moves?: Record<string, {
        redact?: unknown;
    }>;
    turn?: Turn;
    phases?: Record<string, {
        turn?: Turn;
    }>;
    events?: Record<string, boolean | undefined>;
    plugins?: Plugin[];
    playerView?: unknown;
    validateSetupData?: (setupData: unknown, numPlayers: number) => string | undefined;
    ai?: {
        enumerate?: (G: unknown, ctx: Ctx, playerID: string) => Enumerated[];
    };
    seed?: unknown;
    disableUndo?: boolean;
}
export interface Processed extends Definition {
    setup: (context: object, setupData: unknown) => unknown;
    flow: {
        ctx: (numPlayers: number) => Ctx;
        init: (state: State) => State;
        moveNames: string[];
        moveMap: Record<string, {
            redact?: unknown;
        }>;
        enabledEventNames: string[];
        getMove: (ctx: Ctx, name: string, playerID: string) => unknown;
        processMove: (state: State, payload: Action["payload"]) => State;
    };
}
interface Update {
    type: "update";
    args: [matchID: string, state: State];
}
export declare const processGame: (game: Definition) => Processed;
export declare const initialize: (start: {
    game: Processed;
    numPlayers: number;
    setupData: unknown;
}) => State;
export declare const createReducer: (of: {
    game: Processed;
}) => (state: State, action: Action) => State;
export declare const createFilter: (game: Processed) => (id: string | null, update: Update) => Update;
export {};
