import { TurnhallError } from "@turnhall/sdk";
import { useEffect } from "react";
import { client } from "../api/client";
import { createListeners } from "../api/listeners";
import { refreshPlayer } from "../api/players";
import { type PagedList, usePagedList } from "../api/usePagedList";
import { type Key, type Query, useQuery } from "../api/useQuery";

/** The refusals that mean something else to staff, who name things by their ids. */
const SENTENCES: Partial<Record<string, string>> = {
  NOT_REGISTERED: "That takes an account of another kind. A guest can have no role, and no password.",
  PLAYER_NOT_FOUND: "No account has that id, or can come back under it.",
  REPORT_NOT_FOUND: "No report has that id. Reports are kept for 90 days.",
  GAME_NOT_FOUND: "No game has that id.",
  TOURNAMENT_NOT_FOUND: "No tournament has that id.",
  WEBHOOK_NOT_FOUND: "No webhook has that id.",
};

/** Throws a refusal again, in words for staff. */
export function explain(error: unknown): never {
  if (!(error instanceof TurnhallError)) throw error;
  const myId = client.session.get()?.playerId;
  // With the new role known, the console offers no more of what would be refused.
  if (myId && error.reason === "ADMIN_KEY_REQUIRED") void refreshPlayer(myId);
  const sentence = SENTENCES[error.reason];
  throw sentence ? new Error(sentence) : error;
}

const readers = createListeners();

/** Reads all that is on the page again. One action may change several of its parts. */
export const refresh = readers.notify;

/** Reloads a second time after each refresh, for what the server lists only a moment after its cause. */
export function useLateReload(reload: () => void, delayMs: number): void {
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const unsubscribe = readers.subscribe(() => {
      clearTimeout(timer);
      timer = setTimeout(reload, delayMs);
    });
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  }, [reload, delayMs]);
}

function useRefreshed<Read extends Query<unknown>>(query: Read): Read {
  useEffect(() => readers.subscribe(query.reload), [query.reload]);
  return query;
}

export function useOne<Data>(key: Key, load: () => Promise<Data>): Query<Data> {
  return useRefreshed(useQuery(key, () => load().catch(explain)));
}

/** The list that a call's replies have in `field`. A new `request` starts it afresh. */
export function useList<Request extends object, Field extends string, Reply extends Record<Field, unknown[]>>(
  call: (request: Request) => Promise<Reply & { nextPageToken?: string }>,
  field: Field,
  request: NoInfer<Request>,
): PagedList<Reply[Field][number]> {
  return useRefreshed(
    usePagedList(JSON.stringify(request), async (pageToken) => {
      const reply = await call({ ...request, pageToken }).catch(explain);
      return { items: reply[field], nextPageToken: reply.nextPageToken ?? "" };
    }),
  );
}
