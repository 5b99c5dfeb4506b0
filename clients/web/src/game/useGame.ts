import type { GameView } from "@turnhall/sdk";
import { noteGame } from "../activity/myGames";
import { client } from "../api/client";
import { refreshPlayer } from "../api/players";
import { type Query, useSource } from "../api/useQuery";
import { noteShown } from "../notifications/news";
import { type ClosedOffer, closedOfferAfter } from "./closedOffer";

export interface ShownGame extends GameView {
  closedOffer: ClosedOffer | undefined;
  /** While the stream is broken off, the game may have gone on, and the clocks may be standing still. */
  isInterrupted: boolean;
}

/** The game on the page, as it goes on. */
export function useGame(gameId: string, inviteCode: string): Query<ShownGame> {
  return useSource<ShownGame>(`${gameId} ${inviteCode}`, async (signal, publish) => {
    let shown: ShownGame | undefined;
    const onInterrupted = (isInterrupted: boolean) => {
      if (shown) publish((shown = { ...shown, isInterrupted }));
    };
    const request = { gameId, inviteCode, includeLegalMoves: true };
    for await (const view of client.followGame(request, { signal, onInterrupted })) {
      if (!shown?.ratingChanges) for (const { playerId } of view.ratingChanges ?? []) void refreshPlayer(playerId);
      const closedOffer = shown && closedOfferAfter(shown.closedOffer, shown.game, view);
      publish((shown = { ...view, closedOffer, isInterrupted: false }));
      noteShown(view.game);
      noteGame(view.game);
    }
  });
}
