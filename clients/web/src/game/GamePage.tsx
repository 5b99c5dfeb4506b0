import "./game.css";
import { GameState } from "@turnhall/sdk";
import { useEffect } from "react";
import { useParams, useSearchParams } from "wouter";
import { useMyId } from "../api/session";
import { useSound } from "../table/sound";
import { LinkButton } from "../ui/Button";
import { type DeadEnds, Unavailable } from "../ui/Unavailable";
import { GameTable } from "./GameTable";
import { roleIn } from "./roles";
import { useGame } from "./useGame";
import { WaitingRoom } from "./WaitingRoom";

const DEAD_ENDS: DeadEnds = {
  GAME_NOT_FOUND: { title: "Game not found", advice: "It may have been deleted, or the link cut short." },
  GAME_PRIVATE: { title: "This game is private", advice: "Ask one of its players for the invite link." },
};

export default function GamePage() {
  const { id: gameId = "" } = useParams();
  const inviteCode = useSearchParams()[0].get("invite") ?? "";
  const myId = useMyId();
  const stream = useGame(gameId, inviteCode);
  const { data } = stream;
  useSound("start", data?.game.state === GameState.ACTIVE && data.game.moves.length === 0 ? 1 : 0);

  // The waiting room may have been scrolled down to its chat.
  const isWaiting = data?.game.state === GameState.WAITING;
  useEffect(() => {
    if (isWaiting) return () => scrollTo(0, 0);
  }, [isWaiting]);

  if (!data) {
    return (
      <Unavailable query={stream} title="The game could not be opened" deadEnds={DEAD_ENDS}>
        <LinkButton href="/" variant="primary">
          Find a game
        </LinkButton>
      </Unavailable>
    );
  }

  const { game } = data;
  const role = roleIn(game, myId);
  if (isWaiting) return <WaitingRoom game={game} role={role} />;
  return <GameTable shown={data} role={role} />;
}
