import { type Ticket, TicketState, timestampMs } from "@turnhall/sdk";
import { client, required } from "../api/client";
import { useSource } from "../api/useQuery";
import { gameTitle, sidesOf, useCatalog } from "../catalog/gameTypes";
import { clockFace, clockLabel } from "../catalog/timeControls";
import { useOptionLabels } from "../catalog/useGameType";
import { useServerNow } from "../ui/useServerNow";
import { openMatch, type Search, searches, startSearch, type Wish } from "./search";

/** "Chess · 5+3 · Rated". */
export function useSummary(terms: Omit<Wish, "orBot">): string {
  const { gameType, clock, rated } = terms;
  const title = gameTitle(useCatalog(), gameType);
  return [title, clockLabel(clock), rated ? "Rated" : "Casual", ...useOptionLabels(terms)].join(" · ");
}

/** Watches a search's ticket, which keeps it alive, and opens the game that it finds. */
export function useSearch(search: Search) {
  const { ticketId, gameType } = search;
  const now = useServerNow(250);
  const { data: ticket, error } = useSource<Ticket>(ticketId, async (signal, publish) => {
    for await (const message of client.matchmaking.watchTicket({ ticketId }, { signal })) {
      if (searches.get().current?.ticketId !== ticketId) return;
      const ticket = required(message.ticket);
      if (ticket.state === TicketState.WAITING) publish(ticket);
      // A ticket expires when the connection has been gone for a while.
      else if (ticket.state === TicketState.EXPIRED) await startSearch(search);
      else {
        searches.update({ current: undefined });
        openMatch(ticket.gameId);
      }
    }
  });
  const catalog = useCatalog();
  const summary = useSummary(search);
  const opponents = sidesOf(catalog, gameType).length - 1;
  return {
    ticket,
    error,
    opponents,
    goal: opponents > 1 ? `Looking for ${opponents} opponents` : "Looking for an opponent",
    summary,
    waited: clockFace(ticket?.createTime ? Math.max(0, now - timestampMs(ticket.createTime)) : 0),
  };
}
