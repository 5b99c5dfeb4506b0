import type { Game, Offer } from "@turnhall/sdk";
import { client, required } from "../api/client";
import { useAction } from "../api/useAction";
import { SeatName } from "../listing/PlayerName";
import { Button } from "../ui/Button";
import { ErrorText } from "../ui/States";
import type { ClosedOffer } from "./closedOffer";
import type { Role } from "./roles";

const OFFERED: Partial<Record<string, string>> = {
  draw: "a draw",
  takeback: "a takeback",
  pause: "a pause",
  resume: "to resume",
  rematch: "a rematch",
};

/** The offers that wait for an answer, and the one that has just come to nothing. */
export function Offers({ game, role, closed }: { game: Game; role: Role; closed: ClosedOffer | undefined }) {
  return (
    <div className="offers" aria-live="polite">
      {game.offers.map((offer) => (
        <OpenOffer key={offer.id} game={game} role={role} offer={offer} />
      ))}
      {closed && game.offers.length === 0 && <Closed game={game} role={role} closed={closed} />}
    </div>
  );
}

function Closed({ game, role, closed: { offer, by } }: { game: Game; role: Role; closed: ClosedOffer }) {
  // Whoever closed it needs no telling.
  if (role.seats.length === 0 || (by !== undefined && role.seats.includes(by))) return null;
  const seat = by === undefined ? undefined : game.seats[by];
  const what = `offer ${offer.kind === "resume" ? "" : "of "}${OFFERED[offer.kind] ?? offer.kind}`;
  return (
    <p className="offer closed">
      {seat ? (
        <>
          <SeatName game={game} seat={seat} plain /> {by === offer.seat ? "withdrew" : "declined"} the {what}.
        </>
      ) : (
        `The ${what} ran out of time.`
      )}
    </p>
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
        {isMine ? "You proposed " : <SeatName game={game} seat={required(game.seats[offer.seat])} plain />}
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
