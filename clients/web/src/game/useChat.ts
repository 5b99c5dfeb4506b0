import { type ChatMessage, type Game, GameState } from "@turnhall/sdk";
import { useEffect, useState } from "react";
import { client } from "../api/client";
import { useShared } from "../api/listeners";
import { useMyId } from "../api/session";
import { useSource } from "../api/useQuery";
import { blockChanges } from "../community/blocks";
import { stored, useStored } from "../preferences/stored";
import type { Role } from "./roles";

export interface GameChat {
  messages: ChatMessage[];
  error: unknown;
  /** How many messages from others have come while the log was off the screen. */
  unseen: number;
  /** The element that shows the messages. */
  log: HTMLElement | null;
  setLog: (log: HTMLElement | null) => void;
}

/** The last message that this tab has had on the screen, so that a reload signals no old ones. */
const lastSeen = stored("chat-seen", { gameId: "", sequence: 0 }, "sessionStorage");

function withMessage(known: ChatMessage[], message: ChatMessage): ChatMessage[] {
  if (known.some(({ sequence }) => sequence === message.sequence)) return known;
  return [...known, message].sort((one, other) => one.sequence - other.sequence);
}

export function useChat(game: Game, role: Role): GameChat {
  const { id: gameId, inviteCode } = game;
  const myId = useMyId();
  const [heard, setMessages] = useState<ChatMessage[]>([]);
  const blocked = useShared(blockChanges);
  const messages = heard.filter(({ playerId }) => !blocked[playerId]);
  const [log, setLog] = useState<HTMLElement | null>(null);

  // What one may read depends on who one is and on the game's state, and a stream does not go back for what it skipped.
  const reader = [myId, role.seats.length > 0, game.state === GameState.FINISHED, JSON.stringify(blocked)].join();
  const { error } = useSource(reader, async (signal) => {
    for await (const { update } of client.games.watchChat({ gameId, inviteCode }, { signal })) {
      if (update.case === "message") setMessages((known) => withMessage(known, update.value));
      if (update.case === "removedSequence") setMessages((known) => known.filter((it) => it.sequence !== update.value));
    }
  });

  const newest = messages.at(-1)?.sequence;
  useEffect(() => {
    if (!log || newest === undefined) return;
    const watching = new IntersectionObserver(
      (entries) => {
        if (entries.some((it) => it.intersectionRatio > 0.7)) lastSeen.update({ gameId, sequence: newest });
      },
      { threshold: 0.75 },
    );
    watching.observe(log);
    return () => watching.disconnect();
  }, [log, gameId, newest]);

  const seen = useStored(lastSeen);
  const after = seen.gameId === gameId ? seen.sequence : 0;
  const unseen = messages.filter(({ sequence, playerId }) => sequence > after && playerId !== myId).length;
  return { messages, error, unseen, log, setLog };
}
