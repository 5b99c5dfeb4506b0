import { type Game, SeatState } from "@turnhall/sdk";
import { useState } from "react";
import { Redirect } from "wouter";
import { client } from "../api/client";
import { useAction } from "../api/useAction";
import { Button, LinkButton } from "../ui/Button";
import { ErrorText } from "../ui/States";
import { NextLevel } from "./NextLevel";
import { type Role, sharedPath, tournamentPathOf } from "./roles";

/** Where to go from a finished game. */
export function Ending({ game, role }: { game: Game; role: Role }) {
  const rematch = useAction(() => client.games.makeOffer({ gameId: game.id, kind: "rematch" }), game.sequence);
  const [hadRematch] = useState(game.rematchGameId !== "");
  const hasPlayed = role.seats.length > 0 && !game.imported;
  const rematchPath = game.rematchGameId && sharedPath({ ...game, id: game.rematchGameId });
  const wasFull = game.seats.every(({ state }) => state === SeatState.TAKEN || state === SeatState.OUT);

  // Only a rematch that is agreed before their eyes takes the players away.
  if (rematchPath && hasPlayed && !hadRematch) return <Redirect href={rematchPath} />;
  if (game.tournamentId) {
    return (
      <LinkButton href={tournamentPathOf(game)} variant="primary" icon="trophy">
        Back to the tournament
      </LinkButton>
    );
  }
  return (
    <>
      <div className="actions">
        {rematchPath && <LinkButton href={rematchPath}>See the rematch</LinkButton>}
        {!rematchPath && hasPlayed && wasFull && game.offers.length === 0 && (
          <Button variant="primary" busy={rematch.busy} onClick={rematch.run}>
            Rematch
          </Button>
        )}
        {hasPlayed && <LinkButton href="/">New game</LinkButton>}
      </div>
      <ErrorText error={rematch.error} />
      <NextLevel game={game} role={role} />
    </>
  );
}
