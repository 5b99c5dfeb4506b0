import type { Player } from "@turnhall/sdk";
import { useEffect, useSyncExternalStore } from "react";
import { stored, useStored } from "../preferences/stored";
import { client } from "./client";
import { hasReason, SignInNeeded } from "./errors";
import { refreshPlayer, usePlayer } from "./players";

// A guest who registers keeps their id, but not their name.
client.session.subscribe(() => {
  const session = client.session.get();
  if (session) void refreshPlayer(session.playerId);
});

/** The id of whoever is signed in, known at once. */
export function useMyId(): string | undefined {
  return useSyncExternalStore(client.session.subscribe, client.session.get)?.playerId;
}

/** Whoever is signed in, once they have been read. */
export function useMe(): Player | undefined {
  return usePlayer(useMyId()) ?? undefined;
}

/** Who is signed in, as last read. It outlives a reload with no network, so that they can still sign out. */
const lastKnown = stored<{ me?: Pick<Player, "id" | "name" | "guest"> }>("me", {});

export function useKnownMe() {
  const [myId, me] = [useMyId(), useMe()];
  useEffect(() => {
    if (me || !myId) lastKnown.update({ me: me && { id: me.id, name: me.name, guest: me.guest } });
  }, [myId, me]);
  const known = useStored(lastKnown).me;
  return me ?? (known?.id === myId ? known : undefined);
}

let creatingGuest: Promise<unknown> | undefined;

/** Makes a visitor a guest, so that nobody has to sign in before doing something. */
export async function ensureSession(): Promise<void> {
  if (client.session.get()) return;
  creatingGuest ??= client.accounts.createGuest({}).finally(() => (creatingGuest = undefined));
  await creatingGuest.catch((error: unknown) => {
    throw hasReason(error, "DISABLED") ? new SignInNeeded() : error;
  });
}
