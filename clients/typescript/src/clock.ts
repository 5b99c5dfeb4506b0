import { durationMs, timestampMs } from "@bufbuild/protobuf/wkt";

import type { Game } from "./generated/turnhall/v1/game_pb.js";

const SAMPLES = 5;

/** Estimates the server's time from the `serverTime` of its messages. */
export class ServerClock {
  #offsets: number[] = [];

  hear(serverTimeMs: number): void {
    this.#offsets = [serverTimeMs - Date.now(), ...this.#offsets].slice(0, SAMPLES);
  }

  /** Delay only ever lowers an offset, so the highest is the truest. */
  now(): number {
    return Date.now() + (this.#offsets.length > 0 ? Math.max(...this.#offsets) : 0);
  }
}

/** A seat's time at the moment `serverNowMs`, or `undefined` in an untimed game. */
export function remainingMs(game: Game, seat: number, serverNowMs: number): number | undefined {
  const remaining = game.clock?.remaining[seat];
  if (!remaining) return undefined;
  const since = game.clock?.runningSeats.includes(seat) ? game.clock.runningSince : undefined;
  const spent = since ? Math.max(0, serverNowMs - timestampMs(since)) : 0;
  return Math.max(0, durationMs(remaining) - spent);
}
