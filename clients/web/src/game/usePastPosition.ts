import type { Game } from "@turnhall/sdk";
import { client } from "../api/client";
import { useQuery } from "../api/useQuery";
import { layoutOf } from "../board/position";
import type { Stepping } from "../table/useStepping";

export type Moment = Pick<Game, "position" | "movers">;

/** An earlier position of a plugged-in game. The page cannot work it out, so it has the server replay the events. */
export function usePastPosition(game: Game, { ply, isLatest }: Stepping): Moment | undefined {
  const { id: gameId, inviteCode, sequence } = game;
  const key = isLatest || layoutOf(game.gameType) ? undefined : `${gameId} ${sequence}`;
  return useQuery(key, async (signal) => {
    const positions: Moment[] = [];
    for await (const { update } of client.games.watchGame({ gameId, inviteCode, afterSequence: 0 }, { signal })) {
      if (update.case !== "event") continue;
      positions[update.value.moveCount] = update.value;
      if (update.value.sequence >= sequence) break;
    }
    return positions;
  }).data?.[ply];
}
