import "./searching.css";
import { type Ticket, TicketState } from "@turnhall/sdk";
import { client } from "../api/client";
import { useShared } from "../api/listeners";
import { useMyId } from "../api/session";
import { useAction } from "../api/useAction";
import { useSource } from "../api/useQuery";
import { Button } from "../ui/Button";
import { ErrorText } from "../ui/States";
import { lastSlowTicket, openMatch, termsOf } from "./search";
import { useSummary } from "./useSearch";

/** The player's waiting slow ticket, from whichever device. Its game arrives as a notification. */
export function SlowTicket() {
  const [myId, made] = [useMyId(), useShared(lastSlowTicket)];
  const { data: ticket } = useSource<Ticket | undefined>(myId && `${myId} ${made}`, async (signal, publish) => {
    const { tickets } = await client.matchmaking.listTickets({}, { signal });
    const ticketId = tickets.find(({ slow }) => slow)?.id;
    if (!ticketId) return;
    for await (const { ticket } of client.matchmaking.watchTicket({ ticketId }, { signal })) publish(ticket);
  });
  return ticket?.state === TicketState.WAITING && <Waiting ticket={ticket} />;
}

function Waiting({ ticket }: { ticket: Ticket }) {
  const summary = useSummary(termsOf(ticket));
  const cancel = useAction(async () => {
    openMatch((await client.matchmaking.leaveQueue({ ticketId: ticket.id })).ticket?.gameId ?? "");
  });
  return (
    <div className="slow-ticket">
      <div role="status">
        <strong>Waiting for a slow game</strong>
        <p className="muted small">{summary}. You can close this page.</p>
        <ErrorText error={cancel.error} />
      </div>
      <Button busy={cancel.busy} onClick={() => cancel.run()}>
        Stop waiting
      </Button>
    </div>
  );
}
