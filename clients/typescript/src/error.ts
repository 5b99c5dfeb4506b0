/** The `error` of a frame. */
export interface Refusal {
  status: string;
  reason: string;
  message: string;
  details?: { metadata?: Record<string, string>; retryDelay?: string }[];
}

/** A refusal by the server, or a failure to reach it. Its `message` is a sentence for people. */
export class TurnhallError extends Error {
  override readonly name = "TurnhallError";
  /** The stable name to match on, such as `ILLEGAL_MOVE`. A server that cannot be reached is `UNAVAILABLE`. */
  readonly reason: string;
  /** The name of the gRPC code, such as `INVALID_ARGUMENT`. */
  readonly code: string;
  /** Facts that the server gave with the reason, such as the `field` at fault. */
  readonly metadata: Readonly<Partial<Record<string, string>>>;
  /** How long the server asked the client to wait before trying again. */
  readonly retryAfterMs?: number;

  constructor({ status, reason, message, details = [] }: Refusal) {
    super(message);
    this.reason = reason;
    this.code = status;
    this.metadata = details.find((detail) => detail.metadata)?.metadata ?? {};
    const delay = details.find((detail) => detail.retryDelay)?.retryDelay;
    if (delay) this.retryAfterMs = Math.ceil(parseFloat(delay) * 1000);
  }
}

export function failure(code: string, message: string, reason = code): TurnhallError {
  return new TurnhallError({ status: code, reason, message });
}

export const unreachable = () => failure("UNAVAILABLE", "The server cannot be reached.");
export const cancelled = () => failure("CANCELLED", "The call was cancelled.");
export const malformed = (cause: unknown) =>
  failure("INVALID_ARGUMENT", `The request cannot be sent: ${(cause as Error).message}.`, "MALFORMED_REQUEST");

/** Whether the fault is the server's or the network's, and may pass. */
export function isOutage(error: unknown): boolean {
  return error instanceof TurnhallError && (error.code === "UNAVAILABLE" || error.code === "DEADLINE_EXCEEDED");
}

/** Throws on anything that is not a `TurnhallError`, which no retry can mend. */
export function asRefusal(error: unknown): TurnhallError {
  if (error instanceof TurnhallError) return error;
  throw error;
}
