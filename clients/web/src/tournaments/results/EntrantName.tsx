import type { Entrant } from "@turnhall/sdk";
import { PlayerName } from "../../listing/PlayerName";
import { numberedBotName } from "../words";

/** A person, or a bot. */
export function EntrantName({ entrant }: { entrant: Pick<Entrant, "playerId" | "bot" | "botNumber"> }) {
  if (!entrant.bot) return <PlayerName playerId={entrant.playerId} />;
  return <span className="player-name">{numberedBotName(entrant)}</span>;
}
