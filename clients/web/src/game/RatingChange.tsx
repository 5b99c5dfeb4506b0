import { type Game, timestampMs } from "@turnhall/sdk";
import { client, required } from "../api/client";
import { refreshPlayer } from "../api/players";
import { useQuery } from "../api/useQuery";
import { RatingShift } from "../profile/RatingShift";

/** Ratings follow a result by a moment. */
const PAUSES_MS = [0, 200, 500, 1000, 2000, 5000, 10_000];

/** Walks back through a player's changes, as far as the game's end. */
async function findChange(game: Game, playerId: string, signal: AbortSignal) {
  const request = { playerId, ratingPool: game.ratingPool, pageSize: 100, pageToken: "" };
  for (;;) {
    const { ratingChanges, nextPageToken } = await client.accounts.listRatingChanges(request, { signal });
    const change = ratingChanges.find(({ gameId }) => gameId === game.id);
    const oldest = ratingChanges.at(-1)?.endTime;
    if (change || !nextPageToken || !oldest || timestampMs(oldest) < timestampMs(required(game.endTime))) return change;
    request.pageToken = nextPageToken;
  }
}

/** What a finished game did to a player's rating. */
export function RatingChange({ game, playerId }: { game: Game; playerId: string }) {
  const { data: change } = useQuery(`${game.id} ${playerId}`, async (signal) => {
    for (const pause of PAUSES_MS) {
      await new Promise((done) => setTimeout(done, pause));
      const found = await findChange(game, playerId, signal);
      if (!found) continue;
      await refreshPlayer(playerId);
      return found;
    }
    return undefined;
  });
  return change && <RatingShift change={change} />;
}
