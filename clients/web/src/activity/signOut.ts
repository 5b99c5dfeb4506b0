import { type Game, GameState } from "@turnhall/sdk";
import { client } from "../api/client";
import { shared } from "../api/listeners";
import { dropSearch } from "../matchmaking/search";
import { myGames } from "./myGames";
import { byUrgency, isLive } from "./urgency";

/** Set when the session has ended without this tab's asking, with the game that is then at stake. */
export const signedOut = shared<{ game: Game | undefined } | undefined>(undefined);

/** The running game that a player would lose by leaving now. */
export function gameAtStake(games: Game[], playerId: string | undefined): Game | undefined {
  return byUrgency(games, playerId).find((game) => isLive(game) && game.state !== GameState.WAITING);
}

let isAsked = false;
let playerId = client.session.get()?.playerId;
let atStake: Game | undefined;

myGames.subscribe(() => {
  if (playerId && client.session.get()) atStake = gameAtStake(myGames.get(), playerId);
});

client.session.subscribe(() => {
  const hadSession = playerId !== undefined;
  playerId = client.session.get()?.playerId;
  signedOut.set(hadSession && !playerId && !isAsked ? { game: atStake } : undefined);
  atStake = undefined;
});

/** Runs a call by which the player ends their own session, so that they need not be told of it. */
export async function endSession(end: () => Promise<unknown>): Promise<void> {
  dropSearch();
  isAsked = true;
  try {
    await end();
  } finally {
    isAsked = false;
  }
}

/** Signs this device out at once. The SDK tells the server when it can. */
export function signOut(): Promise<void> {
  return endSession(() => {
    client.signOut().catch(() => undefined);
    return Promise.resolve();
  });
}
