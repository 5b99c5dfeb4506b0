import type { Game } from "@turnhall/sdk";
import { noteGame } from "../activity/myGames";
import { client, required } from "../api/client";
import { ensureSession } from "../api/session";
import type { GameChoice } from "../catalog/GameFields";
import type { SideChoice } from "../catalog/SidePicker";
import { type ClockChoice, toTimeControl } from "../catalog/timeControls";

export type Opponent = "bot" | "friend" | "anyone";

export interface NewGame extends GameChoice {
  clock: ClockChoice;
  side: SideChoice;
  level: string;
  rated: boolean;
  /** With people: how many of the other seats go to bots. */
  bots: number;
}

export async function createGame(
  choice: NewGame,
  seatCount: number,
  opponent: Opponent,
  invitedId?: string,
): Promise<Game> {
  const { gameType, options, side, rated } = choice;
  const me = { playerId: "me" };
  const seats = Array.from({ length: seatCount - 1 }, (_, index) => {
    if (side === "all") return me;
    if (index >= seatCount - 1 - choice.bots) return { bot: choice.level };
    return index === 0 ? { playerId: invitedId ?? "" } : {};
  }).toSpliced(typeof side === "number" ? side : 0, 0, me);

  await ensureSession();
  const { game } = await client.games.createGame({
    gameType,
    options,
    seats,
    rated,
    shuffleSeats: side === "random",
    private: opponent === "friend",
    timeControl: toTimeControl(choice.clock),
  });
  noteGame(required(game));
  return required(game);
}
