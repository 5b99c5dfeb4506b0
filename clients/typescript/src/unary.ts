import { create, type DescMethod, type Message } from "@bufbuild/protobuf";

import { Backoff } from "./backoff.js";
import { endsSession, isWrite, type Caller, type Tries } from "./caller.js";
import { asRefusal, cancelled, failure, unreachable } from "./error.js";
import { AccountService, type LoginResponse, type RegisterRequest } from "./generated/turnhall/v1/account_pb.js";
import { randomId } from "./random.js";
import type { CallOptions } from "./service.js";
import { after, onAbort } from "./waiting.js";

const DEFAULT_TIMEOUT_MS = 30_000;
const { createGuest, deletePlayer, login, logout, register } = AccountService.method;

/** Makes a unary call, which happens once however often it has to be sent. */
export async function call(caller: Caller, method: DescMethod, request: Message, options: CallOptions) {
  const { signal, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  if (isWrite(method) && !(request as { requestId?: string }).requestId) {
    request = Object.assign({}, request, { requestId: randomId() });
  }
  const ending = new AbortController();
  const timeOut = () => {
    const isOnline = caller.connection.state.get() === "online";
    ending.abort(isOnline ? failure("DEADLINE_EXCEEDED", "The server did not answer in time.") : unreachable());
  };
  const stops = [signal, caller.closed].map((cause) => onAbort(cause, () => ending.abort(cancelled())));
  if (Number.isFinite(timeoutMs)) stops.push(after(timeoutMs, timeOut));
  const tries = { backoff: new Backoff(timeoutMs), signal: ending.signal, refreshes: 0 };
  try {
    ending.signal.throwIfAborted();
    if (method === logout || method === deletePlayer) return await signOut(caller, method, request, tries);
    if (method === createGuest || method === login) return adopt(caller, await caller.persist(method, request, tries));
    if (method === register) return adopt(caller, await signUp(caller, request as RegisterRequest, tries));
    return await caller.persist(method, request, tries);
  } finally {
    for (const stop of stops) stop();
  }
}

function adopt(caller: Caller, reply: Message): Message {
  const { player, session } = reply as LoginResponse;
  if (player && session) caller.sessions.begin(player.id, session);
  return reply;
}

async function signUp(caller: Caller, request: RegisterRequest, tries: Tries): Promise<Message> {
  try {
    return await caller.persist(register, request, tries);
  } catch (error) {
    // A try whose reply was lost may have made the account, and a session is never handed out twice.
    const mayExist = ["NAME_TAKEN", "ALREADY_REGISTERED"].includes(asRefusal(error).reason);
    if (!tries.backoff.metOutage || !mayExist) throw error;
    const credentials = create(login.input, { name: request.name, password: request.password });
    const { player, session } = (await caller.persist(login, credentials, tries).catch((refusal: unknown) => {
      throw asRefusal(refusal).reason === "WRONG_CREDENTIALS" ? error : refusal;
    })) as LoginResponse;
    return create(register.output, { player, session });
  }
}

async function signOut(caller: Caller, method: DescMethod, request: Message, tries: Tries): Promise<Message> {
  const held = caller.sessions.current();
  try {
    await caller.persist(method, request, tries);
  } catch (error) {
    const refusal = asRefusal(error);
    const hasEnded = endsSession(refusal) || (refusal.reason === "SESSION_CHANGED" && !caller.sessions.current());
    // Ending this one session is done once it is gone. Anything more was done only if a try's reply was lost.
    const asksNoMore = method === logout && !(request as { allDevices?: boolean }).allDevices;
    if (!hasEnded || !(asksNoMore || tries.backoff.metOutage)) throw error;
  }
  if (held) caller.sessions.end(held);
  return create(method.output);
}
