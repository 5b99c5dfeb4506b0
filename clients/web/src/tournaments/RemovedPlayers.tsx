import type { Entrant, Tournament } from "@turnhall/sdk";
import { client } from "../api/client";
import { useAction } from "../api/useAction";
import { PlayerName } from "../listing/PlayerName";
import { Button } from "../ui/Button";
import { ErrorText } from "../ui/States";
import { takesEntries } from "./entry";

/** For the organiser: those whom they removed before the start, and the way to let each join again. */
export function RemovedPlayers({ tournament }: { tournament: Tournament }) {
  const letBack = useAction(({ entrantId }: Entrant) =>
    client.tournaments.withdrawTournament({ tournamentId: tournament.id, entrantId, mayRejoin: true }),
  );
  if (tournament.removed.length === 0 || !takesEntries(tournament)) return null;
  return (
    <div className="tournament-removed">
      <p className="muted small">Removed, and unable to join again</p>
      <ul aria-label="Removed players">
        {tournament.removed.map((entrant) => (
          <li key={entrant.entrantId}>
            <PlayerName playerId={entrant.playerId} />
            <Button busy={letBack.busy} onClick={() => letBack.run(entrant)}>
              Let back
            </Button>
          </li>
        ))}
      </ul>
      <ErrorText error={letBack.error} />
    </div>
  );
}
