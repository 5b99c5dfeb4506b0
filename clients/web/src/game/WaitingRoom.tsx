import { type Game, SeatState } from "@turnhall/sdk";
import { useLocation } from "wouter";
import { client, required } from "../api/client";
import { ensureSession, useMyId } from "../api/session";
import { useAction } from "../api/useAction";
import { sideName } from "../board/position";
import { SideIcon } from "../board/SideIcon";
import { gameTerms } from "../catalog/terms";
import { useGameTitle, useOptionLabels } from "../catalog/useGameType";
import { SeatName } from "../listing/PlayerName";
import { noteShown } from "../notifications/news";
import { Button } from "../ui/Button";
import { CopyLink } from "../ui/CopyLink";
import { Card, Page } from "../ui/Page";
import { ErrorText } from "../ui/States";
import { Time } from "../ui/Time";
import { Chat, ChatSignal } from "./Chat";
import { isInvitedTo, type Role, sharedPath } from "./roles";
import { useChat } from "./useChat";

/** A game with a seat still to be taken. */
export function WaitingRoom({ game, role }: { game: Game; role: Role }) {
  const { id: gameId, inviteCode, gameType } = game;
  const [, navigate] = useLocation();
  const myId = useMyId();
  const isSeated = role.seats.length > 0;
  const isInvited = isInvitedTo(game, myId);
  const chat = useChat(game, role);
  const options = useOptionLabels(game).join(" · ");
  const hasOpenSeat = game.seats.some(({ state }) => state === SeatState.OPEN);

  const join = useAction(async () => {
    await ensureSession();
    await client.games.joinGame({ gameId, inviteCode });
  }, game.sequence);
  const leave = useAction(async () => {
    const close = async () => noteShown(required((await client.games.leaveGame({ gameId })).game));
    await close();
    // Leaving only frees the seat. A second call closes the room, and is refused unless it is the caller's own.
    if (
      isSeated &&
      !game.seats.some((seat) => seat.state === SeatState.TAKEN && seat.playerId && seat.playerId !== myId)
    ) {
      await close().catch(() => undefined);
    }
    navigate("/");
  });

  return (
    <Page title={useGameTitle(game)} width="narrow" actions={<ChatSignal chat={chat} />}>
      <Card
        title={isSeated || !(isInvited || hasOpenSeat) ? "Waiting for players" : "You are invited to play"}
        actions={isSeated && <span className="spinner muted" />}
      >
        <p className="muted small">
          {gameTerms(game)} · {game.private ? "Private" : "Public"} · Expires <Time at={game.deadline} />
        </p>
        {options && <p className="game-options small">{options}</p>}
        <ul className="room-seats" aria-label="Seats">
          {game.seats.map((seat) => (
            <li key={seat.side}>
              <SideIcon gameType={gameType} side={seat.side} />
              <SeatName game={game} seat={seat} ratingPool={game.ratingPool} />
              {seat.state === SeatState.INVITED && <span className="badge">Invited</span>}
              <span className="muted small">{sideName(gameType, seat.side)}</span>
            </li>
          ))}
        </ul>
        {isSeated && hasOpenSeat && <CopyLink label="Invite link" path={sharedPath(game)} />}
        <div className="actions">
          {!isSeated && (isInvited || hasOpenSeat) && (
            <Button variant="primary" busy={join.busy} onClick={join.run}>
              Join the game
            </Button>
          )}
          {(isSeated || isInvited) && (
            <Button busy={leave.busy} onClick={leave.run}>
              {isInvited ? "Decline" : "Leave the room"}
            </Button>
          )}
        </div>
        <ErrorText error={join.error ?? leave.error} />
      </Card>
      <Chat game={game} role={role} chat={chat} />
    </Page>
  );
}
