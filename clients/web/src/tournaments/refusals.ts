import { TurnhallError } from "@turnhall/sdk";

export const isRefusal = (error: unknown, reason: string): error is TurnhallError =>
  error instanceof TurnhallError && error.reason === reason;

/** If a Swiss was refused for having too many rounds: how many its field allows. */
export function mostRounds(error: unknown): number | undefined {
  return isRefusal(error, "TOO_MANY_ROUNDS") ? Number(error.metadata.mostRounds) : undefined;
}
