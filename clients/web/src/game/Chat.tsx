import { type Game, GameState } from "@turnhall/sdk";
import { useEffect, useState } from "react";
import { client } from "../api/client";
import { ensureSession, useMyId } from "../api/session";
import { useAction } from "../api/useAction";
import { count } from "../catalog/words";
import { ReportOrBlock } from "../community/ReportOrBlock";
import { PlayerName } from "../listing/PlayerName";
import { Button } from "../ui/Button";
import { Card } from "../ui/Page";
import { ErrorText } from "../ui/States";
import { isInvitedTo, type Role } from "./roles";
import type { GameChat } from "./useChat";

/** Points to new messages, where the chat is off the screen. */
export function ChatSignal({ chat: { unseen, log } }: { chat: GameChat }) {
  if (unseen === 0) return null;
  return (
    <Button
      className="chat-signal"
      variant="primary"
      icon="chat"
      aria-label={count(unseen, "new message")}
      onClick={() => log?.scrollIntoView({ block: "center" })}
    >
      {unseen}
    </Button>
  );
}

export function Chat({ game, role, chat }: { game: Game; role: Role; chat: GameChat }) {
  const { id: gameId, inviteCode } = game;
  const { messages, error, log, setLog } = chat;
  const [text, setText] = useState("");
  const myId = useMyId();
  const isInvited = isInvitedTo(game, myId);
  const people = new Set([...game.seats, ...messages].map(({ playerId }) => playerId));
  const others = [...people].filter((id) => id !== "" && id !== myId);
  const isHeard =
    role.seats.length > 0 ||
    game.result !== undefined ||
    (game.state === GameState.WAITING && (game.private || isInvited));

  const send = useAction(async () => {
    setText("");
    try {
      await ensureSession();
      await client.games.sendChatMessage({ gameId, inviteCode, text });
    } catch (refusal) {
      setText((typed) => typed || text);
      throw refusal;
    }
  });

  useEffect(() => {
    log?.scrollTo(0, log.scrollHeight);
  }, [log, messages.length]);

  return (
    <div className="chat">
      <Card title="Chat" actions={<ReportOrBlock playerIds={others} game={game} />} flush>
        {/* eslint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it. */}
        <div ref={setLog} className="chat-log" role="log" aria-label="Messages" tabIndex={0}>
          {messages.map(({ sequence, playerId, channel, text }) => (
            <p key={sequence}>
              <PlayerName playerId={playerId} plain />
              {channel === "spectators" && <span className="muted"> (watching)</span>} <bdi>{text}</bdi>
            </p>
          ))}
          {messages.length === 0 && (
            <p className="muted">
              {isHeard ? "No messages yet." : "Players see what spectators write once the game is over."}
            </p>
          )}
        </div>
        <form
          onSubmit={(event) => {
            event.preventDefault();
            if (text.trim()) send.run();
          }}
        >
          <ErrorText error={send.error ?? error} />
          <div className="input-row">
            <input
              className="input"
              aria-label="Message"
              placeholder="Message"
              autoComplete="off"
              value={text}
              onChange={(event) => {
                setText(event.target.value);
                send.clear();
              }}
            />
            <Button type="submit">Send</Button>
          </div>
        </form>
      </Card>
    </div>
  );
}
