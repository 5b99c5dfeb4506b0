import {
  create,
  fromJson,
  toJson,
  type DescMessage,
  type DescMethod,
  type JsonValue,
  type Message,
  type MessageShape,
} from "@bufbuild/protobuf";

import type { Backoff } from "./backoff.js";
import type { Connection } from "./connection.js";
import { asRefusal, failure, isOutage, malformed, type TurnhallError } from "./error.js";
import { AccountService } from "./generated/turnhall/v1/account_pb.js";
import { SignInService } from "./generated/turnhall/v1/sign_in_pb.js";
import type { Reply } from "./link.js";
import type { Held, Sessions } from "./sessions.js";
import { wait, waitFor } from "./waiting.js";

/** In a row. If new tokens keep arriving expired, the servers' clocks disagree and more would not help. */
const MOST_REFRESHES = 3;
const { createGuest, login, refreshSession } = AccountService.method;
const { recoverAccount, sendResetMail } = SignInService.method;
const TOKENLESS: readonly DescMethod[] = [createGuest, login, refreshSession, recoverAccount, sendResetMail];

/** One call's tries. */
export interface Tries {
  readonly backoff: Backoff;
  readonly signal: AbortSignal;
  /** Refreshes in a row that did not help. */
  refreshes: number;
}

export const pathOf = (method: DescMethod) => `${method.parent.typeName}/${method.name}`;
export const isWrite = (method: DescMethod) => "requestId" in method.input.field;

export function decode<Schema extends DescMessage>(schema: Schema, body: JsonValue | undefined): MessageShape<Schema> {
  return fromJson(schema, body ?? {}, { ignoreUnknownFields: true });
}

export function encode(method: DescMethod, request: Message): JsonValue {
  try {
    return toJson(method.input, request);
  } catch (error) {
    throw malformed(error);
  }
}

/** Sends calls with the session's token, and mends what can be mended when they fail. */
export class Caller {
  #refreshing: Promise<void> | undefined;

  constructor(
    readonly connection: Connection,
    readonly sessions: Sessions,
    /** Aborted when the client is closed. */
    readonly closed: AbortSignal,
  ) {}

  /** Sends a unary request until it is answered or refused, or the backoff gives up. */
  async persist(method: DescMethod, request: Message, tries: Tries): Promise<Message> {
    const body = encode(method, request);
    const session = () => (TOKENLESS.includes(method) ? undefined : this.sessions.current());
    const author = isWrite(method) ? session()?.playerId : undefined;
    for (;;) {
      await this.connection.ready(tries.signal);
      const held = session();
      if (author !== undefined && held?.playerId !== author) {
        throw failure("ABORTED", "The player who made this call is no longer signed in.", "SESSION_CHANGED");
      }
      const { body: reply, error } = await this.#send(method, body, held, tries.signal);
      if (!error) return decode(method.output, reply);
      await this.recover(error, held, tries);
      // A read may go on as nobody.
      if (author !== undefined && !session()) throw error;
    }
  }

  /** Does what should come before the next try, or throws if there is to be none. */
  async recover(error: TurnhallError, held: Held | undefined, tries: Tries): Promise<void> {
    if (held && error.reason === "SESSION_REVOKED" && tries.refreshes >= MOST_REFRESHES) {
      this.sessions.end(held);
      return;
    }
    const refreshMayHelp =
      (error.reason === "TOKEN_EXPIRED" && tries.refreshes < MOST_REFRESHES) ||
      // A ban of a guest revokes only their access token.
      error.reason === "SESSION_REVOKED" ||
      // Its key may have been retired, which a refresh token outlives.
      (error.reason === "TOKEN_INVALID" && tries.refreshes === 0);
    if (held && refreshMayHelp) {
      try {
        this.#refreshing ??= this.#refresh(held).finally(() => (this.#refreshing = undefined));
        await waitFor(tries.signal, this.#refreshing);
        tries.refreshes++;
        return;
      } catch (refusal) {
        error = asRefusal(refusal);
      }
    }
    await tries.backoff.after(error, tries.signal);
    if (isOutage(error)) tries.refreshes = 0;
  }

  /** Replaces an access token that was refused, unless another call or another tab has done so meanwhile. */
  async #refresh(stale: Held): Promise<void> {
    await this.sessions.slot.reload();
    if (this.sessions.current()?.accessToken !== stale.accessToken) return;
    const request = encode(refreshSession, create(refreshSession.input, { refreshToken: stale.refreshToken }));
    const { body, error } = await this.#send(refreshSession, request, undefined, this.closed);
    const { session } = decode(refreshSession.output, body);
    if (session) this.sessions.renew(stale, session);
    else if (error && endsSession(error) && !error.metadata["sessionKept"]) this.sessions.end(stale);
    else if (error) throw error;
  }

  #send(method: DescMethod, body: JsonValue, held: Held | undefined, signal: AbortSignal): Promise<Reply> {
    return wait<Reply>(signal, (done) => this.connection.call(pathOf(method), body, held?.accessToken, done));
  }
}

/** Whether a refusal of the session's own tokens means that there is no session left. */
export function endsSession(error: TurnhallError): boolean {
  return error.code === "UNAUTHENTICATED" || error.reason === "PLAYER_BANNED";
}
