import "./game.css";
import { type GameView, GameState } from "@turnhall/sdk";
import { useParams, useSearchParams } from "wouter";
import { client } from "../api/client";
import { useMyId } from "../api/session";
import { useStream } from "../api/useStream";
import { useSound } from "../table/sound";
import { LinkButton } from "../ui/Button";
import { type DeadEnds, Unavailable } from "../ui/Unavailable";
import { GameTable } from "./GameTable";
import { roleIn } from "./roles";
import { WaitingRoom } from "./WaitingRoom";

const DEAD_ENDS: DeadEnds = {
  GAME_NOT_FOUND: { title: "Game not found", advice: "There is no game at this address. The link may be cut short." },
  GAME_PRIVATE: { title: "This game is private", advice: "Ask one of its players for the invite link." },
};

export default function GamePage() {
  const { id: gameId = "" } = useParams();
  const inviteCode = useSearchParams()[0].get("invite") ?? "";
  const myId = useMyId();
  const stream = useStream(
    `${gameId} ${inviteCode}`,
    (signal) => client.followGame({ gameId, inviteCode }, { signal }),
    (_: GameView | undefined, view) => view,
  );
  const { data } = stream;
  useSound("start", data?.game.state === GameState.ACTIVE && data.game.moves.length === 0 ? 1 : 0);

  if (!data) {
    return (
      <Unavailable query={stream} title="The game could not be opened" deadEnds={DEAD_ENDS}>
        <LinkButton href="/" variant="primary">
          Find a game
        </LinkButton>
      </Unavailable>
    );
  }

  const { game, presence } = data;
  const role = roleIn(game, myId);
  if (game.state === GameState.WAITING) return <WaitingRoom game={game} role={role} />;
  return <GameTable game={game} presence={presence} role={role} />;
}
