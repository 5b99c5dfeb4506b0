import type { Game } from "@turnhall/sdk";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { client } from "../api/client";
import { useAction } from "../api/useAction";
import { gameGoal } from "../catalog/gameTypes";
import { gameTerms } from "../catalog/terms";
import { useGameTitle, useOptionLabels } from "../catalog/useGameType";
import { DeleteBoardDialog } from "../study/DeleteBoardDialog";
import { Button } from "../ui/Button";
import { CopyLink } from "../ui/CopyLink";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { saveFile } from "../ui/saveFile";
import { ErrorText } from "../ui/States";
import { Time } from "../ui/Time";
import { isStudyBoard, type Role, sharedPath, tournamentPathOf } from "./roles";
import type { Pairing } from "./usePairing";

interface AboutProps {
  game: Game;
  role: Role;
  pairing: Pairing | undefined;
  spectators: number;
}

/** What game this is, and how to take it elsewhere. */
export function About({ game, role, pairing, spectators }: AboutProps) {
  const { id: gameId, inviteCode } = game;
  const [sharing, setSharing] = useState(false);
  const [deleting, setDeleting] = useState(false);
  const [, navigate] = useLocation();
  const save = useAction(async () => saveFile(await client.games.exportGame({ gameId, inviteCode })));
  const goal = gameGoal(game.gameType);
  const options = useOptionLabels(game).join(" · ");
  return (
    <div className="card">
      <div className="heading">
        <h1>{useGameTitle(game)}</h1>
        {spectators > 0 && (
          <span className="badge">
            <Icon name="eye" /> {spectators} watching
          </span>
        )}
      </div>
      <div className="muted small">
        <p>
          {gameTerms(game)}
          {game.private && " · Private"} · <Time at={game.endTime ?? game.createTime} />
        </p>
        {options && <p className="game-options">{options}</p>}
        {goal && <p>{goal}</p>}
      </div>
      {game.tournamentId && (
        <Link className="small" href={tournamentPathOf(game)}>
          <Icon name="trophy" /> <bdi>{pairing?.event ?? "Tournament"}</bdi>
          {pairing?.round && ` · ${pairing.round}`}
          {pairing && pairing.replay > 0 && ` · Replay ${pairing.replay}`}
        </Link>
      )}
      <div className="actions">
        <Button icon="link" onClick={() => setSharing(true)}>
          Share
        </Button>
        <Button icon="download" busy={save.busy} onClick={save.run}>
          Export
        </Button>
        {isStudyBoard(game) && role.seats.length > 0 && (
          <Button icon="trash" onClick={() => setDeleting(true)}>
            Delete
          </Button>
        )}
      </div>
      <ErrorText error={save.error} />
      {deleting && (
        <DeleteBoardDialog gameId={gameId} onDeleted={() => navigate("/study")} onClose={() => setDeleting(false)} />
      )}
      {sharing && (
        <Dialog title="Share this game" onClose={() => setSharing(false)}>
          <CopyLink label="Anyone with this link can watch" path={sharedPath(game)} />
        </Dialog>
      )}
    </div>
  );
}
