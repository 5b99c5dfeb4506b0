import type { Game, Offer } from "@turnhall/sdk";
import { client, required } from "../api/client";
import { useAction } from "../api/useAction";
import { SeatName } from "../listing/PlayerName";
import { Button } from "../ui/Button";
import { ErrorText } from "../ui/States";
import type { Role } from "./roles";

const OFFERED: Partial<Record<string, string>> = {
  draw: "a draw",
  takeback: "a takeback",
  pause: "a pause",
  resume: "to resume",
  rematch: "a rematch",
};

/** The offers that wait for an answer. */
export function Offers({ game, role }: { game: Game; role: Role }) {
  return (
    <div className="offers" aria-live="polite">
      {game.offers.map((offer) => (
        <OpenOffer key={offer.id} game={game} role={role} offer={offer} />
      ))}
    </div>
  );
}

function OpenOffer({ game, role, offer }: { game: Game; role: Role; offer: Offer }) {
  const answer = useAction((accept: boolean) =>
    client.games.answerOffer({ gameId: game.id, offerId: offer.id, accept }),
  );
  const isMine = role.seats.includes(offer.seat);
  const awaitsMe = offer.awaitingSeats.some((seat) => role.seats.includes(seat));
  return (
    <div className="offer">
      <p>
        {isMine ? "You proposed " : <SeatName seat={required(game.seats[offer.seat])} plain />}
        {isMine ? "" : " proposes "}
        {OFFERED[offer.kind] ?? offer.kind}.
      </p>
      <div className="actions">
        {awaitsMe && (
          <Button variant="primary" busy={answer.busy} onClick={() => answer.run(true)}>
            Accept
          </Button>
        )}
        {(awaitsMe || isMine) && (
          <Button busy={answer.busy} onClick={() => answer.run(false)}>
            {isMine ? "Withdraw" : "Decline"}
          </Button>
        )}
      </div>
      <ErrorText error={answer.error} />
    </div>
  );
}
