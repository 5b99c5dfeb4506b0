import { type Game, GameState, type SeatPresence, SeatState } from "@turnhall/sdk";
import { required } from "../api/client";
import { SeatName } from "../listing/PlayerName";
import type { Match } from "../table/match";
import { SeatBar } from "../table/SeatBar";
import { classes } from "../ui/classes";
import { Clock, Countdown } from "./Clock";
import { RatingChange } from "./RatingChange";

interface PlayerBarProps {
  game: Game;
  match: Match;
  seat: number;
  presence: SeatPresence | undefined;
}

export function PlayerBar({ game, match, seat: index, presence }: PlayerBarProps) {
  const seat = required(game.seats[index]);
  const toMove = game.state === GameState.ACTIVE && game.turn === index;
  const showsPresence = presence && seat.playerId !== "" && !game.result;

  function note() {
    if (seat.state === SeatState.OUT) return "Out of the game";
    if (game.result) return undefined;
    if (toMove && game.deadline && !game.clock?.runningSince) {
      return (
        <>
          First move within <Countdown to={game.deadline} />
        </>
      );
    }
    if (!presence?.forfeitTime) return undefined;
    return (
      <>
        Away: forfeits in <Countdown to={presence.forfeitTime} />
      </>
    );
  }

  return (
    <SeatBar match={match} seat={index} toMove={toMove} note={note()} clock={<Clock game={game} seat={index} />}>
      <SeatName seat={seat} ratingPool={game.rated ? game.ratingPool : undefined} />
      {showsPresence && (
        <span
          className={classes("presence", presence.present && "present")}
          role="img"
          aria-label={presence.present ? "Here" : "Away"}
          title={presence.present ? "Here" : "Away"}
        />
      )}
      {game.rated && Boolean(game.result?.scores.length) && <RatingChange game={game} playerId={seat.playerId} />}
    </SeatBar>
  );
}
