import { type Tournament, TournamentState } from "@turnhall/sdk";
import { useState } from "react";
import { client } from "../api/client";
import { ensureSession, useMyId } from "../api/session";
import { useAction } from "../api/useAction";
import { Button, LinkButton } from "../ui/Button";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { ErrorText } from "../ui/States";
import { type Entry, takesEntries } from "./entry";
import { accessTo, gamePath } from "./paths";
import { StartButton } from "./StartButton";

/** Starting, joining, withdrawing, and the way to one's game. */
export function EntryActions({ tournament, entry }: { tournament: Tournament; entry: Entry }) {
  const { id, state, entrantCount, maxEntrants } = tournament;
  const { standing, board, isRemoved } = entry;
  const [asking, setAsking] = useState(false);

  const isOpen = state === TournamentState.OPEN;
  const mayStart = useMyId() === tournament.organiserId && isOpen;
  const mayJoin = !standing && !isRemoved && takesEntries(tournament);
  const mayWithdraw = standing?.withdrawal === "" && !standing.knockedOut;
  const isFull = mayJoin && entrantCount >= maxEntrants;
  const gameId = board?.result === "" && !standing?.withdrawal ? board.gameIds.at(-1) : undefined;

  const join = useAction(async () => {
    await ensureSession();
    await client.tournaments.joinTournament(accessTo(tournament));
  }, `${mayJoin} ${isFull}`);

  return (
    <div className="row tournament-actions">
      {mayStart && <StartButton tournament={tournament} />}
      {gameId && (
        <LinkButton href={gamePath(tournament, gameId)} variant="primary" icon="play">
          Play your game
        </LinkButton>
      )}
      {/* One button for both, so that it keeps the focus. Withdrawing asks first, so a second click cannot undo Join. */}
      {(mayJoin || mayWithdraw) && (
        <Button
          variant={mayJoin && !mayStart ? "primary" : undefined}
          disabled={isFull}
          busy={join.busy}
          onClick={mayWithdraw ? () => setAsking(true) : join.run}
        >
          {mayWithdraw ? "Withdraw" : isFull ? "Full" : "Join"}
        </Button>
      )}
      <ErrorText error={join.error} />
      {asking && (
        <ConfirmDialog
          title="Withdraw?"
          confirm="Withdraw"
          act={() => client.tournaments.withdrawTournament({ tournamentId: id })}
          onClose={() => setAsking(false)}
        >
          {isOpen
            ? "You give up your place. You can join again until the tournament starts."
            : "You forfeit any game in progress, and cannot join again. Your results so far stand."}
        </ConfirmDialog>
      )}
    </div>
  );
}
