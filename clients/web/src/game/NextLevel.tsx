import { type Game, timestampMs } from "@turnhall/sdk";
import { useState } from "react";
import { useLocation } from "wouter";
import { noteGame } from "../activity/myGames";
import { client, required } from "../api/client";
import { useAction } from "../api/useAction";
import { isNumbered } from "../catalog/botLevels";
import { topBotLevel, useCatalog } from "../catalog/gameTypes";
import { LevelAdvice } from "../catalog/LevelAdvice";
import { ErrorText } from "../ui/States";
import type { Role } from "./roles";

/** An older game is only being looked at again, and is no part of a run. */
const RECENT_MS = 60 * 60 * 1000;

/** After a game against numbered bots alone, the advice on their level. */
export function NextLevel({ game, role }: { game: Game; role: Role }) {
  const [, navigate] = useLocation();
  const { id, gameType, options, timeControl, seats, result, endTime } = game;
  const top = topBotLevel(useCatalog(), gameType);
  const [isRecent] = useState(() => endTime !== undefined && Date.now() - timestampMs(endTime) < RECENT_MS);
  const play = useAction(async (bot: string) => {
    const asked = seats.map((_, seat) => (seat === role.seat ? { playerId: "me" } : { bot }));
    const created = await client.games.createGame({ gameType, options, timeControl, seats: asked, shuffleSeats: true });
    noteGame(required(created.game));
    navigate(`/games/${required(created.game).id}`);
  });

  const others = seats.filter((_, seat) => seat !== role.seat);
  const level = others[0]?.bot ?? "";
  const score = role.seat === undefined ? undefined : result?.scores[role.seat];
  const isOneLevel = isNumbered(level) && others.every(({ bot }) => bot === level);
  if (score === undefined || !isOneLevel || !isRecent || game.imported) return null;
  return (
    <>
      <LevelAdvice game={id} gameType={gameType} level={Number(level)} score={score} most={top} onPlay={play.run} />
      <ErrorText error={play.error} />
    </>
  );
}
