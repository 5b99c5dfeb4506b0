import "./leaderboards.css";
import type { LeaderboardEntry } from "@turnhall/sdk";
import { Link, useParams } from "wouter";
import { client } from "../api/client";
import { useMe, useMyId } from "../api/session";
import { usePagedList } from "../api/usePagedList";
import { useQuery } from "../api/useQuery";
import { GameTitle } from "../catalog/GameTitle";
import { findGame, gameTitle, nameFor, parseGrid } from "../catalog/gameTypes";
import { useCatalogFor } from "../catalog/useGameType";
import { count } from "../catalog/words";
import { LinkButton } from "../ui/Button";
import { classes } from "../ui/classes";
import { Card, Page } from "../ui/Page";
import { Empty, Loaded, Paged } from "../ui/States";
import { Rank, RatingText } from "./Rank";

export default function LeaderboardsPage() {
  const asked = useParams<{ pool?: string }>().pool;
  const me = useMe();
  const named = useQuery("pools", async (signal) => {
    const { gameTypes } = await client.games.listGameTypes({ pageSize: 100 }, { signal });
    return gameTypes.toSorted((one, other) => one.title.localeCompare(other.title)).map((it) => it.ratingPool);
  });

  const chosen = asked ?? named.data?.[0] ?? "";
  const catalog = useCatalogFor({ gameType: chosen });
  const type = findGame(catalog, chosen);
  // Each number of seats is rated apart.
  const sizes = Array.from({ length: type?.maxSeats ?? 0 }, (_, index) => index + 1).slice((type?.minSeats ?? 1) - 1);

  return (
    <Page title="Leaderboards" width="medium">
      <Loaded query={named}>
        {(listed) => {
          // Grids that have no name are rated too, and a retired script keeps its boards.
          const pools = new Set([...listed, ...(me?.ratings.map((it) => it.ratingPool) ?? [])]);
          if (parseGrid(chosen)) pools.add(chosen);
          const sized = type && sizes.includes(type.seats) ? type : undefined;
          if (sized) pools.add(sized.name);
          const current = pools.has(chosen) ? chosen : sized?.name;
          return (
            <>
              <nav className="row pool-links" aria-label="Games">
                {[...pools].map((pool) => (
                  <Link
                    key={pool}
                    className="button"
                    href={`/leaderboards/${pool}`}
                    aria-current={pool === current ? "page" : undefined}
                  >
                    <GameTitle gameType={pool} />
                  </Link>
                ))}
              </nav>
              {sized && sizes.length > 1 && (
                <nav className="row pool-links" aria-label="Number of players">
                  {sizes.map((seats) => (
                    <Link
                      key={seats}
                      className="button"
                      href={`/leaderboards/${nameFor(sized, seats)}`}
                      aria-current={seats === sized.seats ? "page" : undefined}
                    >
                      {seats} players
                    </Link>
                  ))}
                </nav>
              )}
              {current ? (
                <Leaderboard ratingPool={chosen} title={gameTitle(catalog, chosen)} />
              ) : (
                <Empty title="No such leaderboard">The link may be mistyped. Choose a game above.</Empty>
              )}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

function Leaderboard({ ratingPool, title }: { ratingPool: string; title: string }) {
  const myId = useMyId();
  const list = usePagedList(ratingPool, async (pageToken) => {
    const { entries, nextPageToken } = await client.accounts.getLeaderboard({ ratingPool, pageToken });
    return { items: entries, nextPageToken };
  });
  const { myEntry, totalPlayers = 0 } =
    useQuery(`${ratingPool} ${myId ?? ""}`, (signal) =>
      client.accounts.getLeaderboard({ ratingPool, pageSize: 1 }, { signal }),
    ).data ?? {};

  const empty = (
    <Empty title="Nobody is ranked yet">
      One rated game puts you on this board.
      <LinkButton href="/" variant="primary">
        Find a game
      </LinkButton>
    </Empty>
  );
  const total = totalPlayers > 0 && <span className="muted small">{count(totalPlayers, "player")}</span>;

  return (
    <Card title={title} actions={total} flush>
      {myEntry && (
        <p className="my-rank">
          You are <strong>#{myEntry.rank}</strong> with a rating of <RatingText {...myEntry} />
        </p>
      )}
      <Paged list={list} empty={empty}>
        {(entries) => (
          <table className="ranking">
            <caption className="muted small">A ? marks a provisional rating, from fewer than 30 games.</caption>
            <thead>
              <tr>
                <th className="rank-cell">Rank</th>
                <th>Player</th>
                <th className="figure">Rating</th>
                <th className="figure">Games</th>
              </tr>
            </thead>
            <tbody>
              {/* A result between two pages can list a player twice. */}
              {entries.map((entry, index) => (
                <Row key={index} entry={entry} ratingPool={ratingPool} isMe={entry.playerId === myId} />
              ))}
            </tbody>
          </table>
        )}
      </Paged>
    </Card>
  );
}

function Row({ entry, ratingPool, isMe }: { entry: LeaderboardEntry; ratingPool: string; isMe: boolean }) {
  return (
    <tr className={classes(isMe && "mine")}>
      <td className="rank-cell">
        <Rank rank={entry.rank} medals />
      </td>
      <th scope="row" className="player-name">
        <Link href={`/players/${entry.playerId}?pool=${ratingPool}`}>
          <bdi>{entry.name}</bdi>
        </Link>
      </th>
      <td className="figure">
        <RatingText {...entry} />
      </td>
      <td className="figure muted">{entry.games}</td>
    </tr>
  );
}
