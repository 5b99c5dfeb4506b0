import { type Tournament, TournamentState } from "@turnhall/sdk";
import { useState } from "react";
import { client } from "../api/client";
import { useAction } from "../api/useAction";
import { BotLevelPicker } from "../catalog/BotLevelPicker";
import { hasBots, topBotLevel } from "../catalog/gameTypes";
import { useCatalogFor } from "../catalog/useGameType";
import { Button } from "../ui/Button";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { Card } from "../ui/Page";
import { ErrorText } from "../ui/States";
import { RemovedPlayers } from "./RemovedPlayers";

export function OrganiserTools({ tournament }: { tournament: Tournament }) {
  const tournamentId = tournament.id;
  const catalog = useCatalogFor(tournament);
  const [bot, setBot] = useState("medium");
  const [asking, setAsking] = useState(false);
  const addBot = useAction(() => client.tournaments.joinTournament({ tournamentId, bot }), tournament.entrantCount);

  return (
    <Card title="Organiser">
      {tournament.state === TournamentState.OPEN && hasBots(catalog, tournament.gameType) && (
        <>
          <BotLevelPicker
            levels={catalog.botLevels}
            most={topBotLevel(catalog, tournament.gameType)}
            value={bot}
            onChange={setBot}
          />
          <Button icon="bot" busy={addBot.busy} onClick={addBot.run}>
            Add bot
          </Button>
          <ErrorText error={addBot.error} />
        </>
      )}
      <RemovedPlayers tournament={tournament} />
      <Button onClick={() => setAsking(true)}>Cancel tournament</Button>
      {asking && (
        <ConfirmDialog
          title="Cancel this tournament?"
          confirm="Cancel tournament"
          act={() => client.tournaments.cancelTournament({ tournamentId })}
          onClose={() => setAsking(false)}
        >
          Games in progress are called off, and every player is told. This cannot be undone.
        </ConfirmDialog>
      )}
    </Card>
  );
}
