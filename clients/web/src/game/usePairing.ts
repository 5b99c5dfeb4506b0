import type { Game } from "@turnhall/sdk";
import { client, required } from "../api/client";
import { useQuery } from "../api/useQuery";
import { roundLabel } from "../tournaments/words";

/** A game's place in its tournament. */
export interface Pairing {
  event: string;
  /** "Round 2" or "Final". Empty if the game does not say. */
  round: string;
  /** How many games of the same pairing came before it. */
  replay: number;
}

export function usePairing(game: Game): Pairing | undefined {
  const { id, tournamentId, tournamentRound: round, inviteCode } = game;
  return useQuery(tournamentId ? id : undefined, async (signal) => {
    const playerId = game.seats.find((seat) => seat.playerId)?.playerId;
    const [reply, { boards }] = await Promise.all([
      client.tournaments.getTournament({ tournamentId, inviteCode }, { signal }),
      client.tournaments.listBoards({ tournamentId, inviteCode, round, playerId, pageSize: 100 }, { signal }),
    ]);
    const tournament = required(reply.tournament);
    // A board lists a game a moment after it has begun.
    const board = boards.find(({ gameIds }) => gameIds.includes(id)) ?? (playerId && round ? boards[0] : undefined);
    const earlier = board?.gameIds.indexOf(id) ?? 0;
    return {
      event: tournament.name,
      round: round ? roundLabel(tournament, round) : "",
      replay: earlier === -1 ? required(board).gameIds.length : earlier,
    };
  }).data;
}
