import type { Tournament } from "@turnhall/sdk";
import { useState } from "react";
import { client } from "../api/client";
import { hasReason } from "../api/errors";
import { useAction } from "../api/useAction";
import { count } from "../catalog/words";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { ErrorText } from "../ui/States";
import { mostRounds } from "./refusals";

const TOO_FEW = "A tournament needs at least 2 players. Invite someone, or add a bot.";

/** Starts the tournament. For a Swiss with more rounds than its field allows, it offers to play fewer. */
export function StartButton({ tournament: { id, entrantCount, rounds } }: { tournament: Tournament }) {
  const [offer, setOffer] = useState<{ most: number; entrantCount: number }>();
  const start = useAction(async (fewer?: number) => {
    try {
      await client.tournaments.startTournament({ tournamentId: id, rounds: fewer });
    } catch (error) {
      const most = mostRounds(error);
      setOffer(most ? { most, entrantCount } : undefined);
      if (!most) throw error;
    }
  }, entrantCount);
  // Another entry may make room for every round.
  if (offer && offer.entrantCount !== entrantCount) setOffer(undefined);

  return (
    <>
      <Button variant="primary" icon="play" busy={start.busy} onClick={() => start.run()}>
        Start now
      </Button>
      <ErrorText error={hasReason(start.error, "TOO_FEW_ENTRANTS") ? TOO_FEW : start.error} />
      {offer && (
        <Dialog title="Start with fewer rounds?" onClose={() => setOffer(undefined)}>
          <p>
            You planned {count(rounds, "round")}, but {count(entrantCount, "player")} can play at most {offer.most}.
          </p>
          <div className="row">
            <Button onClick={() => setOffer(undefined)}>Wait for more players</Button>
            <Button variant="primary" busy={start.busy} onClick={() => start.run(offer.most)}>
              Start with {count(offer.most, "round")}
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
