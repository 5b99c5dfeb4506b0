import type { Tournament } from "@turnhall/sdk";
import { inviteQuery } from "../api/inviteQuery";

/** What lets a reader into a tournament, private or not. */
export const accessTo = ({ id, inviteCode }: Tournament) => ({ tournamentId: id, inviteCode });

export const tournamentPath = (tournament: Tournament) => `/tournaments/${tournament.id}${inviteQuery(tournament)}`;

/** A private tournament's code admits to its games too. */
export const gamePath = (tournament: Tournament, gameId: string) => `/games/${gameId}${inviteQuery(tournament)}`;
