import "./listing.css";
import { type Game, type Seat, SeatState } from "@turnhall/sdk";
import { Link } from "wouter";
import { usePlayer } from "../api/players";
import { useMyId } from "../api/session";
import { botName } from "../catalog/words";
import { usePairing } from "../game/usePairing";

interface NameProps {
  /** Adds the player's rating in this pool, if they have one. */
  ratingPool?: string;
  /** Plain text, for use inside another link. */
  plain?: boolean;
}

interface PlayerNameProps extends NameProps {
  playerId: string;
  /** The name, if it is known without reading the player. */
  name?: string;
}

/** A player's name, linked to their profile. `bdi` keeps a right-to-left name from reordering its neighbours. */
export function PlayerName({ playerId, name = "", ratingPool, plain = false }: PlayerNameProps) {
  // The user's own name is always at hand, and follows a rename at once.
  const isMe = useMyId() === playerId;
  const player = usePlayer(name && !isMe ? "" : playerId);
  const shown = player?.name ?? name;
  if (!shown) return <span className="player-name muted">{player === null ? "Deleted player" : "…"}</span>;
  const text = <bdi>{shown}</bdi>;
  return (
    <span className="player-name">
      {plain ? text : <Link href={`/players/${playerId}`}>{text}</Link>}
      {ratingPool && <PlayerRating playerId={playerId} ratingPool={ratingPool} />}
    </span>
  );
}

/** Today's rating. Nothing for a player with no rating in the pool. */
export function PlayerRating({ playerId, ratingPool }: { playerId: string; ratingPool: string | undefined }) {
  const rating = usePlayer(playerId)?.ratings.find((it) => it.ratingPool === ratingPool);
  if (!rating) return null;
  return (
    <span className="player-rating" title={rating.provisional ? "Provisional rating" : "Rating"}>
      {` ${rating.rating}${rating.provisional ? "?" : ""}`}
    </span>
  );
}

/** Whoever plays a seat: a person, a bot, a name from an imported file, or nobody yet. */
export function SeatName({ game, seat, ...rest }: NameProps & { game: Game; seat: Seat }) {
  if (seat.state === SeatState.OPEN) return <span className="player-name muted">Open seat</span>;
  if (seat.bot) return <BotName game={game} seat={seat} />;
  if (!seat.recordedName) return <PlayerName playerId={seat.playerId} name={seat.name} {...rest} />;
  return (
    <span className="player-name">
      <bdi>{seat.recordedName}</bdi>
    </span>
  );
}

/** A tournament's bot has its number from the event. Others are numbered within their game. */
function BotName({ game, seat }: { game: Game; seat: Seat }) {
  const pairing = usePairing(game);
  const alike = game.seats.filter(({ bot }) => bot === seat.bot);
  const inGame = alike.length > 1 ? alike.indexOf(seat) + 1 : 0;
  const number = game.tournamentId ? pairing?.botNumbers[game.seats.indexOf(seat)] : inGame;
  return <span className="player-name">{botName(seat.bot, number)}</span>;
}

/** " against Ada, Bo", to follow other words. Nothing if the user has no opponent. */
export function Opponents({ game }: { game: Game }) {
  const myId = useMyId();
  return game.seats
    .filter((seat) => seat.playerId !== myId && seat.state !== SeatState.OPEN)
    .flatMap((seat, at) => [at ? ", " : " against ", <SeatName key={at} game={game} seat={seat} plain />]);
}
