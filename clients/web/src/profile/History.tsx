import type { RatingChange } from "@turnhall/sdk";
import { useState } from "react";
import { Link } from "wouter";
import { client } from "../api/client";
import { useMyId } from "../api/session";
import { usePagedList } from "../api/usePagedList";
import { useQuery } from "../api/useQuery";
import { useGameTitle } from "../catalog/useGameType";
import { count } from "../catalog/words";
import { GameRow } from "../listing/GameRow";
import { SeatName } from "../listing/PlayerName";
import { ScoreBadge } from "../listing/ScoreBadge";
import { LinkButton } from "../ui/Button";
import { Card } from "../ui/Page";
import { Empty, Paged } from "../ui/States";
import { Tabs } from "../ui/Tabs";
import { Time } from "../ui/Time";
import { ExportGames } from "./ExportGames";
import { RatingShift } from "./RatingShift";

const PAGE_SIZE = 15;

/** A player's games, and for one who has a rating, what each game did to it. */
export function History({ playerId, ratingPool }: { playerId: string; ratingPool: string | undefined }) {
  const title = useGameTitle({ gameType: ratingPool ?? "" });
  const isMe = useMyId() === playerId;
  const [tab, setTab] = useState("all");
  const actions = (
    <>
      {isMe && <LinkButton href="/study">Study boards</LinkButton>}
      <ExportGames playerId={playerId} />
    </>
  );
  return (
    <Card title="Games" actions={actions} flush>
      {ratingPool ? (
        <div className="history">
          <Tabs
            label="Games"
            tabs={[
              { value: "all", label: "All" },
              { value: "rated", label: `Rating changes: ${title}` },
            ]}
            value={tab}
            onChange={setTab}
          >
            {tab === "rated" ? (
              <RatedGames playerId={playerId} ratingPool={ratingPool} />
            ) : (
              <AllGames playerId={playerId} />
            )}
          </Tabs>
        </div>
      ) : (
        <AllGames playerId={playerId} />
      )}
    </Card>
  );
}

function NoGames({ playerId, what }: { playerId: string; what: string }) {
  if (useMyId() === playerId) return <Empty title={`No ${what} yet`} />;
  return <Empty title={`No public ${what}`}>A private game is listed only for those who played in it.</Empty>;
}

function AllGames({ playerId }: { playerId: string }) {
  const list = usePagedList(`${playerId} ${useMyId() ?? ""}`, async (pageToken) => {
    const request = { playerId, study: false, summary: true, pageSize: PAGE_SIZE, pageToken };
    const { games, nextPageToken } = await client.games.listGames(request);
    return { items: games, nextPageToken };
  });
  return (
    <Paged list={list} empty={<NoGames playerId={playerId} what="games" />}>
      {(games) => (
        <ul>
          {games.map((game) => (
            <GameRow key={game.id} game={game} playerId={playerId} />
          ))}
        </ul>
      )}
    </Paged>
  );
}

function RatedGames({ playerId, ratingPool }: { playerId: string; ratingPool: string }) {
  const list = usePagedList(`${playerId} ${ratingPool} ${useMyId() ?? ""}`, async (pageToken) => {
    const page = await client.accounts.listRatingChanges({ playerId, ratingPool, pageSize: PAGE_SIZE, pageToken });
    return { items: page.ratingChanges, nextPageToken: page.nextPageToken };
  });
  return (
    <Paged list={list} empty={<NoGames playerId={playerId} what="rated games" />}>
      {(changes) => (
        <ul>
          {changes.map((change) => (
            <RatedGame key={`${change.gameId} ${String(change.refund)}`} playerId={playerId} change={change} />
          ))}
        </ul>
      )}
    </Paged>
  );
}

function RatedGame({ playerId, change }: { playerId: string; change: RatingChange }) {
  const { gameId, score } = change;
  const { data, error } = useQuery(gameId, (signal) => client.games.getGame({ gameId }, { signal }));
  const game = data?.game;
  const [opponent, ...others] = game?.seats.filter((seat) => seat.playerId !== playerId) ?? [];
  return (
    <li>
      <Link className="game-row rated-game" href={`/games/${gameId}`}>
        {change.refund ? <span className="badge">Refund</span> : <ScoreBadge score={score} />}
        <span className="game-row-text">
          <span>
            <span className="muted">vs </span>
            {game && opponent ? <SeatName game={game} seat={opponent} plain /> : error ? "a hidden opponent" : "…"}
            {others.length > 0 && <span className="muted"> and {count(others.length, "other")}</span>}
          </span>
          <span className="muted small">
            {change.refund && "The game was voided · "}
            <Time at={change.endTime} />
          </span>
        </span>
        <span>
          {change.ratingAfter} <RatingShift change={change} />
        </span>
      </Link>
    </li>
  );
}
