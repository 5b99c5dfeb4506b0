import type { Entrant } from "@turnhall/sdk";
import { botName } from "../../catalog/words";
import { PlayerName } from "../../listing/PlayerName";

/** A person, or a bot. */
export function EntrantName({ entrant }: { entrant: Pick<Entrant, "playerId" | "bot" | "botNumber"> }) {
  if (!entrant.bot) return <PlayerName playerId={entrant.playerId} />;
  return <span className="player-name">{botName(entrant.bot, entrant.botNumber)}</span>;
}
