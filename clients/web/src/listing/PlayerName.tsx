import "./listing.css";
import { type Seat, SeatState } from "@turnhall/sdk";
import { Link } from "wouter";
import { usePlayer } from "../api/players";
import { botName } from "../catalog/words";

interface NameProps {
  /** Adds the player's rating in this pool, if they have one. */
  ratingPool?: string;
  /** Plain text, for use inside another link. */
  plain?: boolean;
}

/** A player's name, linked to their profile. `bdi` keeps a right-to-left name from reordering its neighbours. */
export function PlayerName({ playerId, ratingPool, plain = false }: NameProps & { playerId: string }) {
  const player = usePlayer(playerId);
  if (!player) return <span className="player-name muted">{player === null ? "Deleted player" : "…"}</span>;
  const rating = player.ratings.find((it) => it.ratingPool === ratingPool);
  const name = <bdi>{player.name}</bdi>;
  return (
    <span className="player-name">
      {plain ? name : <Link href={`/players/${playerId}`}>{name}</Link>}
      {rating && (
        <span className="player-rating" title={rating.provisional ? "Provisional rating" : "Rating"}>
          {` ${rating.rating}${rating.provisional ? "?" : ""}`}
        </span>
      )}
    </span>
  );
}

/** Whoever plays a seat: a person, a bot, a name from an imported file, or nobody yet. */
export function SeatName({ seat, ...rest }: NameProps & { seat: Seat }) {
  if (seat.state === SeatState.OPEN) return <span className="player-name muted">Open seat</span>;
  if (!seat.bot && !seat.recordedName) return <PlayerName playerId={seat.playerId} {...rest} />;
  return (
    <span className="player-name">
      <bdi>{seat.bot ? botName(seat.bot) : seat.recordedName}</bdi>
    </span>
  );
}
