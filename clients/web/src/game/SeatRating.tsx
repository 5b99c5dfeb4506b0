import { type Game, type Seat, timestampMs } from "@turnhall/sdk";
import { client, required } from "../api/client";
import { refreshPlayer } from "../api/players";
import { useQuery } from "../api/useQuery";
import { PlayerRating } from "../listing/PlayerName";
import { RatingShift } from "../profile/RatingShift";

/** Ratings follow a result by a moment. */
const PAUSES_MS = [0, 200, 500, 1000, 2000, 5000, 10_000];
const FRESH_MS = 60_000;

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

async function awaitChange(game: Game, playerId: string, signal: AbortSignal) {
  const isFresh = client.serverNow() - timestampMs(required(game.endTime)) < FRESH_MS;
  for (const pause of isFresh ? PAUSES_MS : [0]) {
    await new Promise((done) => setTimeout(done, pause));
    const change = await findChange(game, playerId, signal);
    if (!change) continue;
    if (isFresh) await refreshPlayer(playerId);
    return change;
  }
  return undefined;
}

/** The rating that a player brought to a game, and what the game did to it. */
export function SeatRating({ game, seat: { playerId, rating } }: { game: Game; seat: Seat }) {
  const key = game.result?.scores.length ? `${game.id} ${playerId}` : undefined;
  const change = useQuery(key, (signal) => awaitChange(game, playerId, signal)).data;
  const before = change?.ratingBefore ?? rating;
  if (before === undefined) return !game.result && <PlayerRating playerId={playerId} ratingPool={game.ratingPool} />;
  return (
    <>
      <span className="player-rating" title="Rating before this game">
        {before}
      </span>
      {change && <RatingShift change={change} />}
    </>
  );
}
