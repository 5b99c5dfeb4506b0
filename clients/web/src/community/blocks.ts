import type { Block } from "@turnhall/sdk";
import { client } from "../api/client";
import { shared, useShared } from "../api/listeners";
import { ensureSession, useMyId } from "../api/session";
import { type Query, useQuery } from "../api/useQuery";

/** Whom this page has blocked (true) or unblocked (false), by id. */
export const blockChanges = shared<Partial<Record<string, boolean>>>({});
client.session.subscribe(() => blockChanges.set({}));

export async function setBlocked(playerId: string, isBlocked: boolean): Promise<void> {
  await ensureSession();
  await (isBlocked ? client.community.blockPlayer({ playerId }) : client.community.unblockPlayer({ playerId }));
  blockChanges.set({ ...blockChanges.get(), [playerId]: isBlocked });
}

/** Those who were blocked when the list was read, and whether someone is blocked now. */
export function useBlocks(): Query<Block[]> & { isBlocked: (playerId: string) => boolean } {
  const myId = useMyId();
  const changes = useShared(blockChanges);
  const query = useQuery(myId, async (signal) => (await client.community.listBlocks({}, { signal })).blocks);
  return { ...query, isBlocked: (id) => changes[id] ?? query.data?.some((it) => it.playerId === id) ?? false };
}
