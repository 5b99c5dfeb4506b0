import { durationFromMs, durationMs, type Duration, type TimeControl } from "@turnhall/sdk";
import { lengthLabel } from "./words";

/** A clock in seconds, as a form holds it. With neither `initial` nor `perMove`, the game is untimed. */
export interface ClockChoice {
  initial?: number;
  increment?: number;
  perMove?: number;
}

/** Whether it gives six hours or more for 40 moves. The server takes that for a game that players come and go from. */
export function isSlow({ initial = 0, increment = 0, perMove = 0 }: ClockChoice): boolean {
  return initial + 40 * (increment + perMove) >= 6 * 3600;
}

/** The `timeControl` of a request. */
export function toTimeControl({ initial, increment = 0, perMove }: ClockChoice) {
  const duration = (seconds: number) => durationFromMs(Math.round(seconds * 1000));
  if (perMove !== undefined) return { perMove: duration(perMove) };
  return initial === undefined ? undefined : { initial: duration(initial), increment: duration(increment) };
}

export function toClockChoice(control: TimeControl | undefined): ClockChoice {
  const seconds = (duration: Duration | undefined) => duration && durationMs(duration) / 1000;
  return {
    initial: seconds(control?.initial),
    increment: seconds(control?.increment),
    perMove: seconds(control?.perMove),
  };
}

/** "5+3", "1 day a move" or "No clock". */
export function clockLabel({ initial, increment = 0, perMove }: ClockChoice): string {
  if (perMove !== undefined) return `${lengthLabel(perMove)} a move`;
  if (initial === undefined) return "No clock";
  return `${initial % 30 === 0 && initial >= 60 ? initial / 60 : `${initial}s`}+${increment}`;
}

export const timeControlLabel = (control: TimeControl | undefined) => clockLabel(toClockChoice(control));

/** "4:05", "1:04:05" or "2d 3h". */
export function clockFace(milliseconds: number): string {
  const seconds = Math.floor(milliseconds / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const twoDigits = (value: number) => String(value).padStart(2, "0");
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  return `${hours > 0 ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(seconds % 60)}`;
}
