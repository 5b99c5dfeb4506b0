import { create, type DescMethod, type Message } from "@bufbuild/protobuf";

import { endsSession, type Caller, type Tries } from "./caller.js";
import { asRefusal } from "./error.js";
import {
  AccountService,
  type LoginResponse,
  type RefreshSessionRequest,
  type RegisterRequest,
} from "./generated/turnhall/v1/account_pb.js";
import { SignInService } from "./generated/turnhall/v1/sign_in_pb.js";
import { withinLimits, withRequestId } from "./limits.js";
import type { CallOptions } from "./service.js";
import { waitFor } from "./waiting.js";

const { createGuest, deletePlayer, login, logout, refreshSession, register } = AccountService.method;
const { finishProviderSignIn, recoverAccount } = SignInService.method;
const SIGN_INS: readonly DescMethod[] = [createGuest, login, finishProviderSignIn, recoverAccount];

/** Makes a unary call, which happens once however often it has to be sent. */
export function call(caller: Caller, method: DescMethod, fields: Message, options: CallOptions): Promise<Message> {
  const { closed, connection, sessions } = caller;
  const request = withRequestId(method, fields);
  return withinLimits(options, { closed, isOnline: () => connection.state.get() === "online" }, async (tries) => {
    if (sessions.loading) await waitFor(tries.signal, sessions.loading);
    const changing = changeSession(caller, method, request, tries);
    if (!changing) return caller.persist(method, request, tries);
    const reply = await changing;
    // The program may end as soon as it has the reply.
    await waitFor(tries.signal, sessions.slot.settled());
    return reply;
  });
}

/** Makes the call if it is one that begins, renews or ends the session. */
function changeSession(caller: Caller, method: DescMethod, request: Message, tries: Tries) {
  const begin = (reply: Message) => adopt(caller, reply);
  if (method === logout || method === deletePlayer) return signOut(caller, method, request, tries);
  if (SIGN_INS.includes(method)) return caller.persist(method, request, tries).then(begin);
  if (method === register) return signUp(caller, request as RegisterRequest, tries).then(begin);
  if (method === refreshSession) return refresh(caller, request as RefreshSessionRequest, tries);
  return undefined;
}

function adopt(caller: Caller, reply: Message): Message {
  const { player, session } = reply as LoginResponse;
  if (player && session) caller.sessions.begin(player.id, session);
  return reply;
}

/** A refresh of the client's own token goes on with its session, and that of any other signs in. */
async function refresh(caller: Caller, request: RefreshSessionRequest, tries: Tries): Promise<Message> {
  const { sessions } = caller;
  const held = sessions.current();
  const reply = (await caller.persist(refreshSession, request, tries)) as LoginResponse;
  // Whoever has signed in or out meanwhile has had the last word.
  if (sessions.current()?.signIn !== held?.signIn) return reply;
  if (held?.refreshToken !== request.refreshToken) return adopt(caller, reply);
  if (reply.session) sessions.renew(held, reply.session);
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
