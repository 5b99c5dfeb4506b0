import { GameState } from "@turnhall/sdk";
import { client } from "../api/client";
import { useMyId } from "../api/session";
import { GameRow } from "../listing/GameRow";
import { Card } from "../ui/Page";
import { usePolled } from "./usePolled";

const UNFINISHED = [GameState.ACTIVE, GameState.PAUSED, GameState.WAITING];

/** The user's unfinished games and invitations, with those that wait for their move first. Nothing if there are none. */
export function YourGames() {
  const playerId = useMyId();
  const { data: games = [] } = usePolled(playerId, async (signal) => {
    const lists = UNFINISHED.map((state) => client.games.listGames({ playerId, state, pageSize: 20 }, { signal }));
    return (await Promise.all(lists)).flatMap((list) => list.games);
  });
  if (games.length === 0) return null;

  const waiting = games.filter(
    ({ state, seats, turn }) => state === GameState.ACTIVE && seats[turn]?.playerId === playerId,
  );
  return (
    <Card title="Your games" flush>
      <ul className="your-games">
        {[...new Set([...waiting, ...games])].map((game) => (
          <GameRow key={game.id} game={game} />
        ))}
      </ul>
    </Card>
  );
}
