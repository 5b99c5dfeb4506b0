import type { Player, PlayerName } from "@turnhall/sdk";
import { useEffect, useSyncExternalStore } from "react";
import { client, required, useOnline } from "./client";
import { hasReason } from "./errors";
import { createListeners } from "./listeners";

/** Messages and notifications name players by id, so each is read once and kept. `null` is one who has been deleted. */
const players = new Map<string, Player | null>();
const asked = new Set<string>();
const { subscribe, notify } = createListeners();

/** Reads a player again, after something has changed their name or their ratings. */
export async function refreshPlayer(playerId: string): Promise<void> {
  asked.add(playerId);
  try {
    players.set(playerId, required((await client.accounts.getPlayer({ playerId })).player));
  } catch (error) {
    if (hasReason(error, "PLAYER_NOT_FOUND")) players.set(playerId, null);
    else asked.delete(playerId);
  }
  notify();
}

/** Reads a player again if the server has just given them another name. */
export function noteName(playerId: string, { name, guest }: PlayerName): void {
  const player = players.get(playerId);
  if (player?.name !== name || player.guest !== guest) void refreshPlayer(playerId);
}

/** A player: `undefined` while loading or for an empty id, and `null` once deleted. */
export function usePlayer(playerId = ""): Player | null | undefined {
  const online = useOnline();
  useEffect(() => {
    if (online && playerId && !asked.has(playerId)) void refreshPlayer(playerId);
  }, [playerId, online]);
  return useSyncExternalStore(subscribe, () => players.get(playerId));
}
