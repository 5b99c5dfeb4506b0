import type { Player, PlayerName } from "@turnhall/sdk";
import { useEffect, useSyncExternalStore } from "react";
import { client, useOnline } from "./client";
import { createListeners } from "./listeners";

/** Messages and notifications name players by id, so each is read once and kept. `null` is one who has been deleted. */
const players = new Map<string, Player | null>();
const asked = new Set<string>();
const { subscribe, notify } = createListeners();

/** The most that ListPlayers takes. */
const MOST_AT_ONCE = 100;
/** The players who are about to be read. All that one render asks for go in one call. */
let batch: { playerIds: Set<string>; done: Promise<void> } | undefined;

async function read(playerIds: string[]): Promise<void> {
  try {
    const found = (await client.accounts.listPlayers({ playerIds })).players;
    for (const id of playerIds) players.set(id, found.find((it) => it.id === id) ?? null);
  } catch {
    for (const id of playerIds) asked.delete(id);
  }
  notify();
}

/** Reads a player again, after something has changed their name or their ratings. */
export function refreshPlayer(playerId: string): Promise<void> {
  asked.add(playerId);
  if (!batch || batch.playerIds.size >= MOST_AT_ONCE) {
    const playerIds = new Set<string>();
    const done = Promise.resolve().then(() => {
      if (batch?.playerIds === playerIds) batch = undefined;
      return read([...playerIds]);
    });
    batch = { playerIds, done };
  }
  batch.playerIds.add(playerId);
  return batch.done;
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
