export function describe(game_type: string, start_position: string, moves: string[]): string;
export function suggest(game_type: string, start_position: string, moves: string[], level: string, seed: number, thinking_ms: number): string;
export default function load(): Promise<unknown>;
