import { type Game, GameState, type SeatPresence, type SeatRatingChange, SeatState } from "@turnhall/sdk";
import { required } from "../api/client";
import { SeatName } from "../listing/PlayerName";
import type { Match } from "../table/match";
import { SeatBar } from "../table/SeatBar";
import { classes } from "../ui/classes";
import { Clock, Countdown } from "./Clock";
import { SeatRating } from "./SeatRating";

interface PlayerBarProps {
  game: Game;
  match: Match;
  ply: number;
  seat: number;
  presence: SeatPresence | undefined;
  ratingChange: SeatRatingChange | undefined;
  isInterrupted: boolean;
}

export function PlayerBar({ game, match, ply, seat: index, presence, ratingChange, isInterrupted }: PlayerBarProps) {
  const seat = required(game.seats[index]);
  const toMove = game.state === GameState.ACTIVE && game.movers.includes(index);
  const deadline = game.clock?.deadlines[index] ?? game.deadline;
  const hasMoved = game.history.some((move) => move.seat === index);
  const showsPresence = presence && seat.playerId !== "" && !game.result;

  function note() {
    if (seat.state === SeatState.OUT)
      return seat.playerId && seat.bot ? "Left; a bot plays the seat" : "Out of the game";
    if (game.result) return undefined;
    if (isInterrupted) return toMove ? <span className="countdown">Reconnecting…</span> : undefined;
    const isOffTheClock = game.clock ? !game.clock.runningSeats.includes(index) : game.movers.length === 1 || !hasMoved;
    if (toMove && !seat.bot && deadline && isOffTheClock) return <Countdown until={deadline} goal="start" />;
    return presence?.forfeitTime && <Countdown until={presence.forfeitTime} goal="return" />;
  }

  return (
    <SeatBar
      match={match}
      ply={ply}
      seat={index}
      toMove={toMove}
      rating={game.rated && <SeatRating game={game} seat={seat} change={ratingChange} />}
      note={note()}
      clock={<Clock game={game} ply={ply} seat={index} isInterrupted={isInterrupted} />}
    >
      <SeatName game={game} seat={seat} />
      {showsPresence && (
        <span
          className={classes("presence", presence.present && "present")}
          role="img"
          aria-label={presence.present ? "Here" : "Away"}
          title={presence.present ? "Here" : "Away"}
        />
      )}
    </SeatBar>
  );
}
