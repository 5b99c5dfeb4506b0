import { hasReason } from "../api/errors";

/** If a Swiss was refused for having too many rounds: how many its field allows. */
export function mostRounds(error: unknown): number | undefined {
  return hasReason(error, "TOO_MANY_ROUNDS") ? Number(error.metadata.mostRounds) : undefined;
}
