import type { Entrant, Tournament } from "@turnhall/sdk";
import { botName } from "../../catalog/words";
import { PlayerName } from "../../listing/PlayerName";

interface EntrantNameProps {
  tournament: Tournament;
  entrant: Pick<Entrant, "entrantId" | "playerId" | "bot">;
}

/** A person, or a bot. Bots of one level are told apart by a number, in the order of their seeds. */
export function EntrantName({ tournament, entrant: { entrantId, playerId, bot } }: EntrantNameProps) {
  if (!bot) return <PlayerName playerId={playerId} />;
  const { standings, entrantCount } = tournament;
  const alike = standings.filter((it) => it.bot === bot).sort((one, other) => one.seed - other.seed);
  // Counted among a part of the field, a bot's number would change with the results.
  const isNumbered = alike.length > 1 && standings.length >= entrantCount;
  return (
    <span className="player-name">
      {botName(bot)}
      {isNumbered && ` ${alike.findIndex((it) => it.entrantId === entrantId) + 1}`}
    </span>
  );
}
