import { type Game, GameState } from "@turnhall/sdk";
import { useEffect, useState } from "react";
import { client } from "../api/client";
import type { Hand } from "../table/Board";
import { isGeneral, type Role } from "./roles";

interface Sent {
  move: string;
  stage: number;
  isLegal: boolean;
  /** The game's sequence with the move in it, once the server has answered. */
  sequence?: number;
  error?: unknown;
  /** The stage at which the refusal came. The refusal is shown until the game goes on. */
  refusedAt?: number;
}

export interface OnlineHand extends Hand {
  /** As `play`. It resolves once the page shows the move, so that another can follow, and rejects with a refusal. */
  send: (move: string, isLegal: boolean) => Promise<void>;
}

/** Waits for the page to show a game at some sequence. */
function useArrival(sequence: number): (awaited: number) => Promise<void> {
  const [waiting, setWaiting] = useState<{ awaited: number; arrive: () => void }[]>([]);
  useEffect(() => {
    for (const { awaited, arrive } of waiting) if (awaited <= sequence) arrive();
  }, [waiting, sequence]);
  return (awaited) =>
    new Promise((arrive) => setWaiting((all) => [...all.filter((it) => it.awaited > sequence), { awaited, arrive }]));
}

/** Plays the user's moves. Each shows at once, and stays, through any outage, until the stream has it or the server refuses it. */
export function useHand(game: Game, role: Role, hint: string | undefined): OnlineHand | undefined {
  const [sent, setSent] = useState<Sent>();
  const arrival = useArrival(game.sequence);
  const gameId = game.id;
  const moveNumber = game.moves.length + 1;
  // Where several move at once, the others' moves neither confirm the user's nor clear its refusal.
  const stage = isGeneral(game) ? game.history.filter(({ seat }) => role.seats.includes(seat)).length : moveNumber;
  const isActive = role.isPlaying && game.state === GameState.ACTIVE;

  if (sent?.error && sent.refusedAt === undefined) setSent({ ...sent, refusedAt: stage });
  const current = sent?.stage === stage ? sent : undefined;
  const isPending = current && !current.error && game.sequence < (current.sequence ?? Infinity);

  async function send(move: string, isLegal: boolean) {
    const attempt = { move, stage, isLegal };
    const settle = (outcome: Partial<Sent>) => setSent((it) => (it === attempt ? { ...it, ...outcome } : it));
    setSent(attempt);
    try {
      const sequence = await client.playMove({ gameId, moveNumber, move }, { timeoutMs: Infinity });
      settle({ sequence });
      await arrival(sequence);
    } catch (error) {
      settle({ error });
      throw error;
    }
  }

  if (!isActive) return undefined;
  const mover = game.movers.find((seat) => role.seats.includes(seat));
  return {
    seat: role.seat ?? mover ?? game.turn,
    legalMoves: mover === undefined ? undefined : game.legalMoves,
    pendingMove: isPending && current.isLegal ? current.move : undefined,
    hint,
    error: sent?.refusedAt === stage ? sent.error : undefined,
    play: (move, isLegal) => void send(move, isLegal).catch(() => undefined),
    send,
  };
}
