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
  /** For each seat, its bot's number in the event, or 0. */
  botNumbers: number[];
}

async function readPairing({ id, tournamentId, tournamentRound: round, inviteCode, seats }: Game): Promise<Pairing> {
  const playerId = seats.find((seat) => seat.playerId)?.playerId;
  const [reply, { boards }] = await Promise.all([
    client.tournaments.getTournament({ tournamentId, inviteCode }),
    client.tournaments.listBoards({ tournamentId, inviteCode, round, playerId, pageSize: 100 }),
  ]);
  const tournament = required(reply.tournament);
  // A board lists a game a moment after it has begun.
  const board = boards.find(({ gameIds }) => gameIds.includes(id)) ?? (playerId && round ? boards[0] : undefined);
  const { gameIds = [], entrants = [] } = board ?? {};
  const replay = gameIds.includes(id) ? gameIds.indexOf(id) : gameIds.length;
  // A replay swaps the sides.
  const seated = replay % 2 === 0 ? entrants : entrants.toReversed();
  return {
    event: tournament.name,
    round: round ? roundLabel(tournament, round) : "",
    replay,
    botNumbers: seats.map(({ bot }, at) => [seated[at], ...seated].find((it) => it?.bot === bot)?.botNumber ?? 0),
  };
}

/** A game keeps its place, and several parts of a page ask for it. */
const pairings = new Map<string, Promise<Pairing>>();

export function usePairing(game: Game): Pairing | undefined {
  return useQuery(game.tournamentId ? game.id : undefined, () => {
    const pairing = pairings.get(game.id) ?? readPairing(game);
    pairings.set(game.id, pairing);
    pairing.catch(() => pairings.delete(game.id));
    return pairing;
  }).data;
}
