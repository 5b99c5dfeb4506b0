import type { ImportGamesResponse } from "@turnhall/sdk";
import { client } from "../api/client";
import { hasReason } from "../api/errors";
import { shared } from "../api/listeners";
import { stored } from "../preferences/stored";

/** The SDK repeats an import that outlasts one call, and each repeat goes on where the last broke off. */
const PATIENCE_MS = 300_000;
const MOST_REMEMBERED = 50;

/** What came of this tab's last import. It stays while the user looks at the games and comes back. */
export const lastImport = shared<{ playerId: string | undefined; outcome: ImportGamesResponse } | undefined>(undefined);

/** The files imported on this device, newest first, each with its first game. */
const imports = stored<{ files: { key: string; gameId: string }[] }>("imports", { files: [] });

/** FNV-1a, since browsers withhold their own hashes from plain HTTP. A collision would only ask a needless question. */
function keyOf(file: Uint8Array): string {
  const hash = file.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5);
  return [client.session.get()?.playerId, file.length, hash].join();
}

/** Whether the player has imported this very file, and not deleted its games. */
export async function isRepeat(file: Uint8Array): Promise<boolean> {
  const key = keyOf(file);
  const gameId = imports.get().files.find((it) => it.key === key)?.gameId;
  if (!gameId) return false;
  try {
    await client.games.getGame({ gameId });
    return true;
  } catch (error) {
    if (hasReason(error, "GAME_NOT_FOUND")) return false;
    throw error;
  }
}

export async function importFile(file: Uint8Array, isPublic: boolean): Promise<void> {
  lastImport.set(undefined);
  const request = { file: { case: "data", value: file } as const, public: isPublic };
  const outcome = await client.games.importGames(request, { timeoutMs: PATIENCE_MS });
  lastImport.set({ playerId: client.session.get()?.playerId, outcome });
  const gameId = outcome.games[0]?.id;
  if (gameId)
    imports.update({ files: [{ key: keyOf(file), gameId }, ...imports.get().files].slice(0, MOST_REMEMBERED) });
}
