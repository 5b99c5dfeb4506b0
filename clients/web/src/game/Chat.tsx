import type { ChatMessage, Game } from "@turnhall/sdk";
import { useEffect, useRef, useState } from "react";
import { client } from "../api/client";
import { ensureSession } from "../api/session";
import { useAction } from "../api/useAction";
import { useStream } from "../api/useStream";
import { PlayerName } from "../listing/PlayerName";
import { Button } from "../ui/Button";
import { Card } from "../ui/Page";
import { ErrorText } from "../ui/States";
import type { Role } from "./roles";

export function Chat({ game, role }: { game: Game; role: Role }) {
  const { id: gameId, inviteCode } = game;
  const isSeated = role.seats.length > 0;
  const log = useRef<HTMLDivElement>(null);
  const [text, setText] = useState("");

  // Players may read the spectators only after the end, and an open stream does not go back for what it skipped.
  const { data: messages = [], error } = useStream(
    `${gameId} ${isSeated && game.result ? "after" : "during"}`,
    (signal) => client.games.watchChat({ gameId, inviteCode }, { signal }),
    (known: ChatMessage[] = [], { update }) => (update.case === "message" ? [...known, update.value] : known),
  );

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
    log.current?.scrollTo(0, log.current.scrollHeight);
  }, [messages.length]);

  return (
    <div className="chat">
      <Card title="Chat" flush>
        {/* eslint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it. */}
        <div ref={log} className="chat-log" role="log" aria-label="Messages" tabIndex={0}>
          {messages.map(({ sequence, playerId, channel, text }) => (
            <p key={sequence}>
              <PlayerName playerId={playerId} plain />
              {channel === "spectators" && <span className="muted"> (watching)</span>} <bdi>{text}</bdi>
            </p>
          ))}
          {messages.length === 0 && (
            <p className="muted">
              {isSeated ? "Say hello." : "Players see what spectators write once the game is over."}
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
              onChange={(event) => setText(event.target.value)}
            />
            <Button type="submit">Send</Button>
          </div>
        </form>
      </Card>
    </div>
  );
}
