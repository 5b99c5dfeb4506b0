import type { Game } from "@turnhall/sdk";
import { useState } from "react";
import { usePlayer } from "../api/players";
import { useAction } from "../api/useAction";
import { PlayerName } from "../listing/PlayerName";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { SelectField } from "../ui/Field";
import { ErrorText } from "../ui/States";
import { setBlocked, useBlocks } from "./blocks";
import { ReportForm } from "./ReportForm";

const TITLE = "Report or block";

interface ReportOrBlockProps {
  /** Those to choose from. */
  playerIds: string[];
  /** Where they met. */
  game?: Game;
}

export function ReportOrBlock({ playerIds, game }: ReportOrBlockProps) {
  // The dialog keeps its own list, since a block takes a spectator out of the chat.
  const [shown, setShown] = useState<string[]>();
  const only = usePlayer(playerIds.length === 1 ? playerIds[0] : "");
  return (
    <>
      {playerIds.length > 0 && (
        <Button
          className="report-button"
          variant={game && "quiet"}
          aria-label={only ? `${TITLE} ${only.name}` : undefined}
          onClick={() => setShown(playerIds)}
        >
          {TITLE}
        </Button>
      )}
      {shown && (
        <Dialog title={TITLE} onClose={() => setShown(undefined)}>
          <Chooser playerIds={shown} game={game} />
        </Dialog>
      )}
    </>
  );
}

function Chooser({ playerIds, game }: ReportOrBlockProps) {
  const [playerId, setPlayerId] = useState(playerIds[0] ?? "");
  return (
    <>
      {playerIds.length > 1 && (
        <SelectField label="Player" value={playerId} onChange={({ target }) => setPlayerId(target.value)}>
          {playerIds.map((id) => (
            <PlayerOption key={id} playerId={id} />
          ))}
        </SelectField>
      )}
      <Remedies key={playerId} playerId={playerId} game={game} />
    </>
  );
}

function PlayerOption({ playerId }: { playerId: string }) {
  const player = usePlayer(playerId);
  return <option value={playerId}>{player === null ? "Deleted player" : (player?.name ?? "…")}</option>;
}

function Remedies({ playerId, game }: { playerId: string; game?: Game }) {
  const isBlocked = useBlocks().isBlocked(playerId);
  const block = useAction(() => setBlocked(playerId, !isBlocked));
  const [report, setReport] = useState<"writing" | "sent">();
  const name = <PlayerName playerId={playerId} plain />;
  return (
    <>
      <p role="status">
        {isBlocked ? <>You have blocked {name}.</> : <>You can block {name}.</>} A blocked player is kept out of your
        matches, invitations and chat, and is not told.
      </p>
      <div className="row">
        <Button busy={block.busy} onClick={block.run}>
          {isBlocked ? "Unblock" : "Block"}
        </Button>
        <Button
          aria-expanded={report === "writing"}
          onClick={() => setReport(report === "writing" ? undefined : "writing")}
        >
          Report…
        </Button>
      </div>
      <ErrorText error={block.error} />
      {report === "writing" && <ReportForm playerId={playerId} game={game} onSent={() => setReport("sent")} />}
      {report === "sent" && <p role="alert">Thank you. The moderators have your report.</p>}
    </>
  );
}
