import type { Game, Seat, SeatRatingChange } from "@turnhall/sdk";
import { PlayerRating } from "../listing/PlayerName";
import { RatingShift } from "../profile/RatingShift";

interface SeatRatingProps {
  game: Game;
  seat: Seat;
  change: SeatRatingChange | undefined;
}

/** The rating that a player brought to a game, and what the game did to it. */
export function SeatRating({ game, seat: { playerId, rating }, change }: SeatRatingProps) {
  const before = change?.ratingBefore ?? rating;
  if (before === undefined) return !game.result && <PlayerRating playerId={playerId} ratingPool={game.ratingPool} />;
  return (
    <>
      <span className="player-rating" title="Rating before this game">
        {before}
      </span>
      {change && !game.voided && <RatingShift change={change} />}
    </>
  );
}
