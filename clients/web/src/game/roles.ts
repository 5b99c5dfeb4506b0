import { type Game, GameState, SeatState } from "@turnhall/sdk";
import { inviteQuery } from "../api/inviteQuery";

/** How the user stands to a game. */
export interface Role {
  /** The seats that they sit in: none for a spectator, and all on a practice board. */
  seats: number[];
  /** Their seat, if they have exactly one. */
  seat: number | undefined;
  /** Whether they are still in a game that has begun and is not over. */
  isPlaying: boolean;
  /** Whether no other person plays. */
  isAlone: boolean;
}

export function roleIn(game: Game, playerId: string | undefined): Role {
  const mine = game.seats.map((seat) => seat.playerId === playerId && seat.state !== SeatState.INVITED);
  const seats = mine.flatMap((isMine, index) => (isMine ? [index] : []));
  const underway = game.state === GameState.ACTIVE || game.state === GameState.PAUSED;
  return {
    seats,
    seat: seats.length === 1 ? seats[0] : undefined,
    isPlaying: underway && seats.some((index) => game.seats[index]?.state === SeatState.TAKEN),
    isAlone: game.seats.every((seat, index) => mine[index] === true || seat.bot !== ""),
  };
}

export function isInvitedTo({ state, seats }: Game, playerId: string | undefined): boolean {
  return state === GameState.WAITING && seats.some((it) => it.playerId === playerId && it.state === SeatState.INVITED);
}

/** An imported game with no second person in it, or a board on which one person plays every side. */
export function isStudyBoard({ imported, seats }: Game): boolean {
  const people = seats.filter(({ bot }) => !(imported && bot));
  return people.every(({ playerId }) => playerId !== "" && playerId === people[0]?.playerId);
}

/** Whether the server set the game up, so that its position does not follow from its moves. */
export function isGeneral({ options }: Game): boolean {
  return options !== undefined;
}

/** Undo, redo and hints. The server cannot tell which game a hint is for, so keeping them fair is the page's job. */
export function mayTakeHelp(game: Game, role: Role): boolean {
  return role.isPlaying && role.isAlone && !game.rated && !game.tournamentId;
}

/** The address of a game, which admits its holder to a private one. */
export function sharedPath(game: Game): string {
  return `/games/${game.id}${inviteQuery(game)}`;
}

/** A private tournament's games have its invite code. */
export function tournamentPathOf(game: Game): string {
  return `/tournaments/${game.tournamentId}${inviteQuery(game)}`;
}
