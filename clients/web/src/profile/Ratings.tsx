import type { Rating } from "@turnhall/sdk";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { client } from "../api/client";
import { useMyId } from "../api/session";
import { useQuery } from "../api/useQuery";
import { GameTitle } from "../catalog/GameTitle";
import { count } from "../catalog/words";
import { RatingText } from "../leaderboards/Rank";
import { Choices } from "../ui/Choices";
import { Loaded } from "../ui/States";
import { RatingChart } from "./RatingChart";

/** The most that one page of a list holds. */
const PAGE = 100;

interface RatingsProps {
  playerId: string;
  ratings: Rating[];
  chosen: Rating;
  onChoose: (ratingPool: string) => void;
}

/** A player's pools, and the statistics and the chart of one of them. */
export function Ratings({ playerId, ratings, chosen, onChoose }: RatingsProps) {
  const { ratingPool, games, wins, draws, losses, streak, bestStreak } = chosen;
  const changes = useQuery(`${playerId} ${ratingPool}`, async (signal) => {
    const request = { playerId, ratingPool, pageSize: PAGE };
    return (await client.accounts.listRatingChanges(request, { signal })).ratingChanges.toReversed();
  });

  const options = ratings.map((it) => ({
    value: it.ratingPool,
    label: (
      <span className="pool">
        <GameTitle gameType={it.ratingPool} /> <RatingText {...it} />
        <span className="small">{count(it.games, "game")}</span>
      </span>
    ),
  }));
  const losing = `${-streak} ${streak === -1 ? "loss" : "losses"}`;

  return (
    <div className="card">
      <Choices label="Ratings" options={options} value={ratingPool} onChange={onChoose} />
      <dl className="statistics">
        <Statistic name="Rank">
          <PoolRank playerId={playerId} rating={chosen} />
        </Statistic>
        <Statistic name="Won">
          {wins} <span className="muted small">{Math.round((100 * wins) / games)}%</span>
        </Statistic>
        <Statistic name="Drawn">{draws}</Statistic>
        <Statistic name="Lost">{losses}</Statistic>
        <Statistic name="Streak">{streak === 0 ? "None" : streak > 0 ? count(streak, "win") : losing}</Statistic>
        <Statistic name="Best streak">{bestStreak === 0 ? "None" : count(bestStreak, "win")}</Statistic>
      </dl>
      <div className="chart-room">
        <Loaded query={changes}>{(it) => <RatingChart key={ratingPool} changes={it} />}</Loaded>
      </div>
      {chosen.provisional && (
        <p className="muted small">The ? marks a provisional rating, which moves fast until it rests on 30 games.</p>
      )}
    </div>
  );
}

function Statistic({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div>
      <dt className="muted small">{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** The API tells callers their own rank. Another player's is known from the leaderboard's first page. */
function PoolRank({ playerId, rating: { ratingPool, rating } }: { playerId: string; rating: Rating }) {
  const myId = useMyId();
  const board = useQuery(`${ratingPool} ${myId ?? ""}`, (signal) =>
    client.accounts.getLeaderboard({ ratingPool, pageSize: PAGE }, { signal }),
  );
  if (!board.data) return board.error ? "Unknown" : "…";
  const { entries, myEntry, nextPageToken, totalPlayers } = board.data;
  // Equal ratings share a rank, so a player just off the page may still be found by theirs.
  const sharer = nextPageToken ? entries.find((it) => it.rating === rating) : undefined;
  const entry = [myEntry, ...entries].find((it) => it?.playerId === playerId) ?? sharer;
  if (!entry) return nextPageToken ? `${PAGE}+` : "None";
  return (
    <>
      <Link href={`/leaderboards/${ratingPool}`}>#{entry.rank}</Link>{" "}
      <span className="muted small">of {totalPlayers.toLocaleString("en")}</span>
    </>
  );
}
