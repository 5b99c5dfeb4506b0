import { useMyGames } from "../activity/myGames";
import { byUrgency } from "../activity/urgency";
import { useMyId } from "../api/session";
import { GameRow } from "../listing/GameRow";
import { Card } from "../ui/Page";
import { ShortList } from "../ui/ShortList";

/** The user's unfinished games and invitations, the most urgent first. Nothing if there are none. */
export function YourGames() {
  const games = byUrgency(useMyGames(), useMyId());
  if (games.length === 0) return null;
  return (
    <Card title="Your games" flush>
      <ShortList atFirst={2} className="your-games">
        {games.map((game) => (
          <GameRow key={game.id} game={game} />
        ))}
      </ShortList>
    </Card>
  );
}
