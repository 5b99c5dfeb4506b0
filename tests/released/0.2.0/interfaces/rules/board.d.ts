import type { Outcome } from "./game.js";
export interface BoardUpdate<View> {
    view: View;
    seat: number | null;
    players: string[];
    movers: number[];
    legalMoves: string[];
    moves: {
        seat: number;
        move: string;
    }[];
    result: Outcome | null;
}
export interface Bridge<View> {
    onUpdate(listener: (update: BoardUpdate<View>) => void): void;
    move(move: string): Promise<void>;
}
