import { asRefusal } from "./error.js";
import type { GameEvent } from "./generated/turnhall/v1/game_event_pb.js";
import {
  GameState,
  SeatState,
  type Game,
  type Move,
  type Presence,
  type Seat,
  type SeatRatingChange,
} from "./generated/turnhall/v1/game_pb.js";
import type { GameService } from "./generated/turnhall/v1/game_service_pb.js";
import type { ServiceClient, StreamOptions } from "./service.js";

/** A game as it now stands. */
export interface GameView {
  game: Game;
  /** Who is there, once the server has said. */
  presence?: Presence;
  /** The event that has just come, if one has. */
  event?: GameEvent;
  /** What a rated game did to its players' ratings, from a moment after its end. Empty if it counted for nobody. */
  ratingChanges?: SeatRatingChange[];
}

export interface FollowGameRequest {
  gameId: string;
  inviteCode?: string;
  /** Whether each view of the game has its `legalMoves`. */
  includeLegalMoves?: boolean;
  /** For a player with several seats: the one to look from. */
  seat?: number;
}

export interface PlayMoveRequest {
  gameId: string;
  /** The count of every player's moves as last seen, plus one. Other movers' moves do not make it stale. */
  moveNumber: number;
  move: string;
  /** When set, the move is refused unless this is still the game's `sequence`. */
  expectedSequence?: number;
  /** For a player with several seats: the one to move. */
  seat?: number;
  requestId?: string;
}

/**
 * The game after an event. An event that the game already has changes nothing.
 * Gives `undefined` after a gap or for an event of an unknown kind: read the game again.
 */
export function applyGameEvent(game: Game, event: GameEvent): Game | undefined {
  const { kind, sequence, state, position, turn, movers, result, clock, deadline, offers, legalMoves } = event;
  if (sequence <= game.sequence) return game;
  if (kind.case === "created") return { ...kind.value, legalMoves };
  if (kind.case === undefined || sequence !== game.sequence + 1) return undefined;
  const added = addedMoves(event);
  const history = [...game.history, ...added].slice(0, event.moveCount);
  return {
    ...game,
    ...{ sequence, state, position, turn, movers, result, clock, deadline, offers, legalMoves, history },
    ...(kind.case === "labelled" && { metadata: kind.value.metadata, trustedMetadata: kind.value.trustedMetadata }),
    voided: game.voided || kind.case === "voided",
    seats: game.seats.map((seat, index) => seatAfter(seat, index, event)),
    moves: [...game.moves, ...added.map(({ move }) => move)].slice(0, event.moveCount),
    lastMove: history.at(-1),
    claimableDraw: event.claimableDraw,
    redoableMoves: event.redoableMoves,
    rematchGameId: event.rematchGameId,
    startTime: kind.case === "joined" && state !== GameState.WAITING ? event.time : game.startTime,
    endTime: game.endTime ?? (state === GameState.FINISHED ? event.time : undefined),
  };
}

function addedMoves({ kind }: GameEvent): Move[] {
  if (kind.case === "move") return [kind.value];
  return kind.case === "redone" ? kind.value.moves : [];
}

function seatAfter(seat: Seat, index: number, { kind, result }: GameEvent): Seat {
  if (kind.case === "joined" && kind.value.seat === index) {
    const { playerId, name, rating } = kind.value;
    return { ...seat, playerId, name, rating, state: SeatState.TAKEN };
  }
  if (kind.case === "left" && kind.value.seat === index) {
    return { ...seat, playerId: "", name: "", rating: undefined, state: SeatState.OPEN };
  }
  if (kind.case === "forfeit" && kind.value.seat === index && !result) {
    return { ...seat, state: SeatState.OUT, bot: kind.value.bot || seat.bot };
  }
  return seat;
}

export async function* followGame(
  games: ServiceClient<typeof GameService>,
  request: FollowGameRequest,
  options: StreamOptions,
): AsyncGenerator<GameView> {
  const { signal } = options;
  const read = async () => (await games.getGame(request, { signal, timeoutMs: Infinity })).game;
  let game: Game | undefined;
  let presence: Presence | undefined;
  let ratingChanges: SeatRatingChange[] | undefined;
  try {
    for await (const { update } of games.watchGame(request, options)) {
      const event = update.case === "event" ? update.value : undefined;
      if (update.case === "game") game = update.value;
      if (update.case === "presence") presence = update.value;
      if (update.case === "ratingChanges") ratingChanges = update.value.seats;
      // A restore can take a result back.
      if (update.case === "game" && !update.value.result) ratingChanges = undefined;
      if (event) game = (game && applyGameEvent(game, event)) ?? (await read());
      if (game) yield { game, presence, event, ratingChanges };
    }
  } catch (error) {
    if (asRefusal(error).reason !== "CANCELLED") throw error;
  }
}
