import type { JsonObject, JsonValue } from "@turnhall/sdk";

export interface Script {
  name: string;
  title: string;
  minSeats: number;
  maxSeats: number;
  optionsSchema: JsonObject | null;
  freeFormMoves: boolean;
  board: string;
}

export interface Save {
  revision: number;
  /** What loading or the check found in the last save. */
  problem: string | null;
  /** The last save that loaded. */
  game: Script | null;
}

export interface SeatMove {
  seat: number;
  move: string;
}

/** A whole game. The server keeps none, and replays this for each call. */
export interface Trial {
  seats: number;
  options: JsonObject;
  seed: number;
  moves: SeatMove[];
  /** How many moves to look at. Without it, all. */
  step?: number;
}

export interface Position {
  step: number;
  state: JsonValue;
  /** Each seat's, and then a spectator's. */
  views: JsonValue[];
  movers: number[];
  legalMoves: string[][];
  outcome: { scores: number[]; reason: string; points?: number[] } | null;
}

export interface Replay {
  /** The set-up's console output. */
  output: string[];
  /** Those that succeeded. */
  moves: (SeatMove & { seenAs: string[]; output: string[] })[];
  position: Position | null;
  /** Why the next move failed, or with no position the set-up. */
  problem: { message: string; refused: boolean; output: string[] } | null;
}

async function call<Reply>(route: string, body?: object, signal?: AbortSignal): Promise<Reply> {
  const post = body && { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/workbench/api/${route}`, { ...post, signal }).catch(() => {
    throw new Error("The server cannot be reached. Is “turnhall game dev” still running?");
  });
  if (!response.ok) throw new Error(`The server refused the workbench's request: ${await response.text()}`);
  return (await response.json()) as Reply;
}

/** Waits a while for a revision other than `after`. */
export const readSave = (after?: number) => call<Save>(after === undefined ? "game" : `game?after=${after}`);

export const replay = (trial: Trial) => call<Replay>("play", trial);

export const askBot = (trial: Trial, seat: number, level: string, signal: AbortSignal) =>
  call<{ move: string | null; problem: string | null }>("bot", { ...trial, seat, level }, signal);
