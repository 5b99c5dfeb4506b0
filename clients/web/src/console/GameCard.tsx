import type { Game } from "@turnhall/sdk";
import type { ReactNode } from "react";
import { required } from "../api/client";
import type { Query } from "../api/useQuery";
import { Card } from "../ui/Page";
import { Loaded } from "../ui/States";
import { Time } from "../ui/Time";
import { Act, WHY } from "./Act";
import { useOne } from "./data";
import { Seats, Standing, Summary } from "./Games";
import { Facts, IdLink } from "./parts";
import { staff } from "./staff";

export function useAnyGame(gameId: string): Query<Game> {
  return useOne(gameId || undefined, async () => required((await staff.games.getAnyGame({ gameId })).game));
}

/** What a game is, and what can be done to it. */
export function GameCard({ query, ...card }: { query: Query<Game>; title: string; actions?: ReactNode }) {
  return (
    <Card {...card}>
      <Loaded query={query}>
        {(game) => (
          <>
            <Facts
              of={{
                Game: <Summary game={game} />,
                Players: <Seats game={game} />,
                State: <Standing game={game} />,
                Created: <Time at={game.createTime} />,
                Ended: game.endTime && <Time at={game.endTime} />,
                Tournament: game.tournamentId && <IdLink kind="tournaments" id={game.tournamentId} />,
                Id: <code>{game.id}</code>,
              }}
            />
            <Undo game={game} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Undo({ game: { id: gameId, result, voided } }: { game: Game }) {
  if (voided || result?.scores.length === 0) return null;
  return (
    <div className="row">
      {result ? (
        <Act
          key="void"
          label="Void"
          title="Void this game?"
          ask={WHY}
          act={(it) => staff.games.voidGame({ gameId, ...it })}
        >
          It leaves ratings and statistics, and its players get back what it changed. This cannot be undone.
        </Act>
      ) : (
        <Act key="abort" label="Abort" title="Abort this game?" act={() => staff.games.abortGame({ gameId })}>
          It ends now, with no result and no change to any rating.
        </Act>
      )}
    </div>
  );
}
