import "./searching.css";
import { type Ticket, TicketState, timestampMs } from "@turnhall/sdk";
import { useLocation } from "wouter";
import { client, required } from "../api/client";
import { useAction } from "../api/useAction";
import { useSource } from "../api/useQuery";
import { gameTitle, useCatalog } from "../catalog/gameTypes";
import { clockFace, clockLabel } from "../catalog/timeControls";
import { Button } from "../ui/Button";
import { classes } from "../ui/classes";
import { ErrorText } from "../ui/States";
import { useServerNow } from "../ui/useServerNow";
import { BOT_AFTER_SECONDS, type Search, searches, startSearch } from "./search";

/** Waits for an opponent, and opens the game. `floating` is for pages other than the home page. */
export default function Searching({ search, floating = false }: { search: Search; floating?: boolean }) {
  const { ticketId } = search;
  const [, navigate] = useLocation();
  const now = useServerNow(250);
  const title = gameTitle(useCatalog(), search.gameType);

  function finish(gameId?: string) {
    if (searches.get().current?.ticketId !== ticketId) return;
    searches.update({ current: undefined });
    if (gameId) navigate(`/games/${gameId}`);
  }

  const { data: ticket, error } = useSource<Ticket>(ticketId, async (signal, publish) => {
    for await (const message of client.matchmaking.watchTicket({ ticketId }, { signal })) {
      const ticket = required(message.ticket);
      if (ticket.state === TicketState.WAITING) publish(ticket);
      // A ticket expires when the connection has been gone for a while.
      else if (ticket.state === TicketState.EXPIRED) await startSearch(search);
      else finish(ticket.gameId);
    }
  });

  // The pairing may have come first, and then the game is on.
  const cancel = useAction(async () => {
    finish(error ? undefined : (await client.matchmaking.leaveQueue({ ticketId })).ticket?.gameId);
  });

  const waited = ticket?.createTime ? Math.max(0, now - timestampMs(ticket.createTime)) : 0;
  return (
    <div className={classes("searching", floating && "floating")}>
      <span className="spinner" />
      <div role="status">
        <strong>Looking for an opponent</strong>
        <p className="muted small">{`${title} · ${clockLabel(search.clock)} · ${search.rated ? "Rated" : "Casual"}`}</p>
      </div>
      <span className="searching-time" role="timer">
        {clockFace(waited)}
      </span>
      {!floating && (
        <p className="muted small">
          {ticket &&
            `Ratings ${Math.max(0, ticket.rating - ticket.ratingWindow)} to ${ticket.rating + ticket.ratingWindow}, and widening.`}
          <br />
          {search.orBot && `After ${BOT_AFTER_SECONDS} seconds a bot steps in, for a casual game.`}
        </p>
      )}
      <Button busy={cancel.busy} onClick={cancel.run}>
        Cancel
      </Button>
      <ErrorText error={cancel.error ?? error} />
    </div>
  );
}
