import type { Board, Standing, Tournament, TournamentState } from "@turnhall/sdk";
import { useEffect, useState } from "react";
import { client } from "../api/client";
import type { PagedList } from "../api/usePagedList";
import { type Key, type Query, useQuery } from "../api/useQuery";
import { usePolled } from "../home/usePolled";
import { accessTo } from "./paths";

// The stream carries the top 100 and the latest round. The rest is read by calls, again whenever `version` moves.

export const LARGEST_PAGE = 100;
const ROWS_AT_A_TIME = 50;
const TOURNAMENTS_AT_A_TIME = 10;

interface Rows<Item> {
  items: Item[];
  nextPageToken: string;
}

type Pages<Item> = (page: { pageSize: number; pageToken: string }, signal: AbortSignal) => Promise<Rows<Item>>;

export function standingPages(tournament: Tournament, filter: { playerId?: string } = {}): Pages<Standing> {
  return async (page, signal) => {
    const reply = await client.tournaments.listStandings({ ...accessTo(tournament), ...filter, ...page }, { signal });
    return { items: reply.standings, nextPageToken: reply.nextPageToken };
  };
}

export function boardPages(tournament: Tournament, filter: { round?: number; playerId?: string }): Pages<Board> {
  return async (page, signal) => {
    const reply = await client.tournaments.listBoards({ ...accessTo(tournament), ...filter, ...page }, { signal });
    return { items: reply.boards, nextPageToken: reply.nextPageToken };
  };
}

export async function readPages<Item>(pages: Pages<Item>, signal: AbortSignal, most = Infinity): Promise<Rows<Item>> {
  const rows: Rows<Item> = { items: [], nextPageToken: "" };
  do {
    const pageSize = Math.min(LARGEST_PAGE, most - rows.items.length);
    const { items, nextPageToken } = await pages({ pageSize, pageToken: rows.nextPageToken }, signal);
    rows.items.push(...items);
    rows.nextPageToken = nextPageToken;
  } while (rows.nextPageToken && rows.items.length < most);
  return rows;
}

/** Something read about a tournament, and kept up to date: one read at a time, and less often in a large field. */
export function useLive<Data>(
  { version, entrantCount }: Tournament,
  key: Key,
  load: (signal: AbortSignal) => Promise<Data>,
): Query<Data> {
  const { data, error, reload } = useQuery(key, async (signal) => ({ version, value: await load(signal) }));
  const stale = data && data.version !== version ? data : undefined;
  const pauseMs = entrantCount > LARGEST_PAGE ? 2000 : 100;
  useEffect(() => {
    if (!stale) return;
    const timer = setTimeout(reload, pauseMs);
    return () => clearTimeout(timer);
  }, [stale, pauseMs, reload]);
  return { data: data?.value, error, reload };
}

/** A live list that grows on request. Nothing is read while the rows that the stream has `sent` are enough. */
export function useLiveList<Item>(
  tournament: Tournament,
  key: string,
  pages: Pages<Item>,
  sent?: Item[],
): PagedList<Item> {
  const [most, setMost] = useState(ROWS_AT_A_TIME);
  const isSent = sent !== undefined && (sent.length > most || sent.length < LARGEST_PAGE);
  const read = useLive(tournament, isSent ? undefined : key, (signal) => readPages(pages, signal, most));
  const items = read.data?.items ?? sent?.slice(0, most);
  const hasMore = read.data ? read.data.nextPageToken !== "" : sent !== undefined && !(isSent && sent.length <= most);

  function showMore() {
    setMost(most + ROWS_AT_A_TIME);
    read.reload();
  }

  const more = { run: showMore, busy: (items?.length ?? 0) < most, error: undefined };
  return { ...read, data: items, more: hasMore ? more : undefined };
}

export interface TournamentFilter {
  state?: TournamentState;
  playerId?: string;
  organiserId?: string;
}

/** Tournaments, kept up to date by asking again. As many are read as have been asked for so far. */
export function useTournamentList(filter: TournamentFilter): PagedList<Tournament> {
  const [most, setMost] = useState(TOURNAMENTS_AT_A_TIME);
  const pages: Pages<Tournament> = async (page, signal) => {
    const reply = await client.tournaments.listTournaments({ ...filter, ...page }, { signal });
    return { items: reply.tournaments, nextPageToken: reply.nextPageToken };
  };
  const read = usePolled(JSON.stringify(filter), (signal) => readPages(pages, signal, most));

  function showMore() {
    setMost(most + TOURNAMENTS_AT_A_TIME);
    read.reload();
  }

  const more = { run: showMore, busy: (read.data?.items.length ?? 0) < most, error: undefined };
  return { ...read, data: read.data?.items, more: read.data?.nextPageToken ? more : undefined };
}

/** Reads every board from a round on. A round that is over never changes, and so is read once. */
export function useBoardReader(): (tournament: Tournament, from: number, signal: AbortSignal) => Promise<Board[]> {
  const [closed] = useState(() => new Map<number, Board[]>());
  return async (tournament, from, signal) => {
    const rounds = Array.from({ length: Math.max(0, tournament.round - from + 1) }, async (_, index) => {
      const round = from + index;
      const boards = closed.get(round) ?? (await readPages(boardPages(tournament, { round }), signal)).items;
      if (round < tournament.round) closed.set(round, boards);
      return boards;
    });
    return (await Promise.all(rounds)).flat();
  };
}
