import { type Tournament, TournamentState } from "@turnhall/sdk";
import { useState } from "react";
import { client } from "../api/client";
import { ensureSession } from "../api/session";
import { useAction } from "../api/useAction";
import { Button, LinkButton } from "../ui/Button";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { ErrorText } from "../ui/States";
import { type Entry, isKnockedOut } from "./entry";
import { accessTo, gamePath } from "./paths";

/** Joining, withdrawing, and the way to one's game. */
export function EntryActions({ tournament, entry }: { tournament: Tournament; entry: Entry }) {
  const { id, state, lateEntry, round, rounds, entrantCount, maxEntrants } = tournament;
  const { standing, board } = entry;
  const [asking, setAsking] = useState(false);
  const withdraw = () => client.tournaments.withdrawTournament({ tournamentId: id });
  const toggle = useAction(async () => {
    await ensureSession();
    await (standing ? withdraw() : client.tournaments.joinTournament(accessTo(tournament)));
  });

  const isOpen = state === TournamentState.OPEN;
  const mayJoin = !standing && (isOpen || (lateEntry && round < rounds));
  const mayWithdraw = standing?.withdrawal === "" && !isKnockedOut(tournament, entry);
  const isFull = mayJoin && entrantCount >= maxEntrants;
  const gameId = board?.result === "" ? board.gameIds.at(-1) : undefined;

  return (
    <>
      <div className="row">
        {gameId && (
          <LinkButton href={gamePath(tournament, gameId)} variant="primary" icon="play">
            Play your game
          </LinkButton>
        )}
        {/* One button for both, so that it keeps the focus. Leaving is final only after the start. */}
        {(mayJoin || mayWithdraw) && (
          <Button
            variant={mayJoin ? "primary" : undefined}
            disabled={isFull}
            busy={toggle.busy}
            onClick={mayWithdraw && !isOpen ? () => setAsking(true) : toggle.run}
          >
            {mayWithdraw ? "Withdraw" : isFull ? "Full" : "Join"}
          </Button>
        )}
      </div>
      <ErrorText error={toggle.error} />
      {asking && (
        <ConfirmDialog title="Withdraw?" confirm="Withdraw" act={withdraw} onClose={() => setAsking(false)}>
          You forfeit any game in progress, and cannot join again. Your results so far stand.
        </ConfirmDialog>
      )}
    </>
  );
}
