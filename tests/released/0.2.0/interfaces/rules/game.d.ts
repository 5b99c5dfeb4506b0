export interface Random {
    below(bound: number): number;
    die(sides: number): number;
    shuffle<Item>(items: readonly Item[]): Item[];
}
export interface Outcome {
    scores: number[];
    reason: string;
    points?: number[];
}
export interface Game<State, View = any, Options = any> {
    name: string;
    title?: string;
    players: {
        min: number;
        max: number;
    };
    options?: object;
    setup: (start: {
        players: number;
        options: Options;
        random: Random;
    }) => State;
    movers: (state: State) => readonly number[];
    play: (state: State, turn: {
        seat: number;
        move: string;
        random: Random;
        refuse: (why: string) => never;
    }) => void;
    outcome: (state: State) => Outcome | null | undefined;
    legalMoves?: (state: State, seat: number) => readonly string[];
    view?: (state: State, seat: number | null) => View;
    viewMove?: (state: State, turn: {
        seat: number;
        move: string;
    }, viewer: number | null) => string | null | undefined;
    sample?: (view: View, seat: number, random: Random) => State;
    timeoutMove?: (state: State, seat: number) => string | null | undefined;
}
