import type { Tournament } from "@turnhall/sdk";

/** What lets a reader into a tournament, private or not. */
export const accessTo = ({ id, inviteCode }: Tournament) => ({ tournamentId: id, inviteCode });

/** A private tournament's code admits to its games too. */
const invite = ({ inviteCode }: Tournament) => (inviteCode ? `?invite=${encodeURIComponent(inviteCode)}` : "");

export const tournamentPath = (tournament: Tournament) => `/tournaments/${tournament.id}${invite(tournament)}`;
export const gamePath = (tournament: Tournament, gameId: string) => `/games/${gameId}${invite(tournament)}`;
