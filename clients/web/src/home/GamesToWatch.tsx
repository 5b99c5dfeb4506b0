import { type Game, GameState } from "@turnhall/sdk";
import { Link } from "wouter";
import { client } from "../api/client";
import { useMyId } from "../api/session";
import { MiniBoard } from "../board/MiniBoard";
import { useGameSummary } from "../listing/GameRow";
import { SeatName } from "../listing/PlayerName";
import { Card } from "../ui/Page";
import { Empty, Loaded } from "../ui/States";
import { usePolled } from "./usePolled";

const MOST_GAMES = 8;

export function GamesToWatch() {
  const myId = useMyId();
  const running = usePolled("running games", (signal) =>
    client.games.listGames(
      { state: GameState.ACTIVE, study: false, summary: true, pageSize: 2 * MOST_GAMES },
      { signal },
    ),
  );
  return (
    <Card title="Games to watch">
      <Loaded query={running}>
        {({ games }) => {
          const others = games.filter(({ seats }) => seats.every(({ playerId }) => playerId !== myId));
          if (others.length === 0) return <Empty title="Nobody else is playing">Public games show here live.</Empty>;
          return (
            <ul className="previews">
              {others.slice(0, MOST_GAMES).map((game) => (
                <Preview key={game.id} game={game} />
              ))}
            </ul>
          );
        }}
      </Loaded>
    </Card>
  );
}

function Preview({ game }: { game: Game }) {
  return (
    <li>
      <Link href={`/games/${game.id}`}>
        <MiniBoard game={game} />
        {game.seats.map((seat) => (
          <SeatName key={seat.side} game={game} seat={seat} ratingPool={game.ratingPool} plain />
        ))}
        <span className="muted">{useGameSummary(game)}</span>
      </Link>
    </li>
  );
}
