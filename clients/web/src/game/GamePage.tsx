import "./game.css";
import { type GameView, GameState, TurnhallError } from "@turnhall/sdk";
import { useParams, useSearchParams } from "wouter";
import { client } from "../api/client";
import { useMyId } from "../api/session";
import { useStream } from "../api/useStream";
import { useSound } from "../table/sound";
import { Button, LinkButton } from "../ui/Button";
import { Page } from "../ui/Page";
import { ErrorText, Loading } from "../ui/States";
import { GameTable } from "./GameTable";
import { roleIn } from "./roles";
import { WaitingRoom } from "./WaitingRoom";

const REFUSALS: Partial<Record<string, { title: string; advice: string }>> = {
  GAME_NOT_FOUND: { title: "Game not found", advice: "There is no game at this address. The link may be cut short." },
  GAME_PRIVATE: { title: "This game is private", advice: "Ask one of its players for the invite link." },
};

export default function GamePage() {
  const { id: gameId = "" } = useParams();
  const inviteCode = useSearchParams()[0].get("invite") ?? "";
  const myId = useMyId();
  const { data, error, reload } = useStream(
    `${gameId} ${inviteCode}`,
    (signal) => client.followGame({ gameId, inviteCode }, { signal }),
    (_: GameView | undefined, view) => view,
  );
  useSound("start", data?.game.state === GameState.ACTIVE && data.game.moves.length === 0 ? 1 : 0);

  if (error) {
    const refusal = error instanceof TurnhallError ? REFUSALS[error.reason] : undefined;
    return (
      <Page title={refusal?.title ?? "The game could not be opened"} width="narrow">
        {refusal ? <p className="muted">{refusal.advice}</p> : <ErrorText error={error} />}
        {!refusal && <Button onClick={reload}>Try again</Button>}
        <LinkButton href="/" variant="primary">
          Find a game
        </LinkButton>
      </Page>
    );
  }
  if (!data) return <Loading label="Opening the game…" />;

  const { game, presence } = data;
  const role = roleIn(game, myId);
  if (game.state === GameState.WAITING) return <WaitingRoom game={game} role={role} />;
  return <GameTable game={game} presence={presence} role={role} />;
}
