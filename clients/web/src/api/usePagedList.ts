import { useState } from "react";
import { type Action, useAction } from "./useAction";
import { type Key, type Query, useQuery } from "./useQuery";

export interface PagedList<Item> extends Query<Item[]> {
  /** Loads the next page, while there is one. */
  more: Omit<Action<[]>, "clear"> | undefined;
}

interface ListPage<Item> {
  items: Item[];
  nextPageToken: string;
}

/** A list that the API gives a page at a time. */
export function usePagedList<Item>(key: Key, load: (pageToken: string) => Promise<ListPage<Item>>): PagedList<Item> {
  const first = useQuery(key, () => load(""));
  const [grown, setGrown] = useState<ListPage<Item> & { from: ListPage<Item> }>();
  const list = grown && grown.from === first.data ? grown : first.data;

  const more = useAction(async () => {
    if (!first.data || !list) return;
    const { items, nextPageToken } = await load(list.nextPageToken);
    setGrown({ from: first.data, items: [...list.items, ...items], nextPageToken });
  });

  return { ...first, data: list?.items, more: list?.nextPageToken ? more : undefined };
}
