import { type Game, GameState } from "@turnhall/sdk";
import { useState } from "react";
import { client } from "../api/client";
import { type Action, useAction } from "../api/useAction";
import { reasonLabel } from "../catalog/results";
import { useGameType } from "../catalog/useGameType";
import { Button } from "../ui/Button";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import type { IconName } from "../ui/Icon";
import { ErrorText } from "../ui/States";
import { isGeneral, mayTakeHelp, type Role } from "./roles";

interface ControlsProps {
  game: Game;
  role: Role;
  hint: Action<[]>;
  isInterrupted: boolean;
}

/** What a player can do besides moving. */
export function Controls({ game, role, hint, isInterrupted }: ControlsProps) {
  const [resigning, setResigning] = useState(false);
  // An opponent's move may be the very cause of a refusal, so only the user's own next move clears one.
  const myMoves = game.history.filter(({ seat }) => role.seats.includes(seat)).length;
  const action = useAction((call: () => Promise<unknown>) => call(), [myMoves, game.state, isInterrupted].join());
  const { games } = client;
  const gameId = game.id;
  const offer = (kind: string) => () => games.makeOffer({ gameId, kind });
  const hasMoved = (seat: number) => game.history.some((move) => move.seat === seat);
  const isActive = game.state === GameState.ACTIVE;
  const isFriendly = !game.tournamentId;
  const allHaveMoved = game.seats.every((_, seat) => hasMoved(seat));
  const mayAbort = isFriendly && !allHaveMoved && !isGeneral(game);
  const listed = useGameType(game);
  const mayGoBack = isActive && (!isGeneral(game) || listed?.hasSecrets === false);

  const tool = (icon: IconName, label: string, call: () => Promise<unknown>, possible = true, repeatable = false) => (
    <Button
      variant="quiet"
      icon={icon}
      repeatable={repeatable}
      busy={action.busy || !possible}
      onClick={() => action.run(call)}
    >
      {label}
    </Button>
  );

  return (
    <>
      <div className="actions">
        {!isActive && (
          <Button variant="primary" icon="play" busy={action.busy} onClick={() => action.run(offer("resume"))}>
            Resume
          </Button>
        )}
        {isActive && game.claimableDraw && (
          <Button variant="primary" busy={action.busy} onClick={() => action.run(() => games.claimDraw({ gameId }))}>
            Claim draw: {reasonLabel({ reason: game.claimableDraw }).toLowerCase()}
          </Button>
        )}
      </div>
      <div className="actions tools">
        {mayGoBack && mayTakeHelp(game, role) && (
          <>
            {tool("undo", "Undo", () => games.undo({ gameId }), role.seats.some(hasMoved), true)}
            {tool("redo", "Redo", () => games.redo({ gameId }), game.redoableMoves > 0, true)}
          </>
        )}
        {isActive && mayTakeHelp(game, role) && !isGeneral(game) && (
          <Button variant="quiet" icon="hint" busy={hint.busy || !role.seats.includes(game.turn)} onClick={hint.run}>
            Hint
          </Button>
        )}
        {mayGoBack &&
          isFriendly &&
          !role.isAlone &&
          tool("undo", "Takeback", offer("takeback"), role.seats.some(hasMoved))}
        {!role.isAlone && tool("draw", "Offer draw", offer("draw"), isFriendly || allHaveMoved)}
        {isActive &&
          isFriendly &&
          (game.clock !== undefined || !role.isAlone) &&
          tool("pause", "Pause", offer("pause"))}
        {mayAbort ? (
          tool("close", "Abort", () => games.leaveGame({ gameId, abortOnly: true }))
        ) : (
          <Button variant="quiet" icon="flag" onClick={() => setResigning(true)}>
            Resign
          </Button>
        )}
      </div>
      <ErrorText error={action.error ?? hint.error} />
      {resigning && (
        <ConfirmDialog
          title="Resign this game?"
          confirm="Resign"
          act={() => games.resign({ gameId })}
          onClose={() => setResigning(false)}
        >
          {game.rated ? "It counts as a loss, and changes your rating." : "It counts as a loss."}
        </ConfirmDialog>
      )}
    </>
  );
}
