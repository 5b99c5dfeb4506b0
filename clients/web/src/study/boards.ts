import { client } from "../api/client";
import { shared } from "../api/listeners";
import { isStudyBoard } from "../game/roles";

/** The boards that this tab has deleted, which lists that it read earlier leave out. */
export const deletedBoards = shared<ReadonlySet<string>>(new Set());

export async function deleteBoards(gameIds: string[]): Promise<void> {
  const deleted = new Set<string>();
  const outcomes = await Promise.allSettled(
    gameIds.map((gameId) => client.games.deleteGame({ gameId }).then(() => deleted.add(gameId))),
  );
  deletedBoards.set(new Set([...deletedBoards.get(), ...deleted]));
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
}

export async function listBoards(pageToken: string, pageSize: number) {
  const request = { playerId: "me", study: true, summary: true, pageSize, pageToken };
  const { games, nextPageToken } = await client.games.listGames(request);
  return { items: games, nextPageToken };
}

export async function deleteAllBoards(): Promise<void> {
  let pageToken = "";
  do {
    const { items, nextPageToken } = await listBoards(pageToken, 50);
    await deleteBoards(items.filter(isStudyBoard).map(({ id }) => id));
    pageToken = nextPageToken;
  } while (pageToken);
}
