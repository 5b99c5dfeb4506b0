import { type Game, GameState } from "@turnhall/sdk";
import { useState } from "react";
import { client } from "../api/client";
import type { Hand } from "../table/Board";
import type { Role } from "./roles";

interface Sent {
  move: string;
  moveNumber: number;
  isLegal: boolean;
  /** The game's sequence with the move in it, once the server has answered. */
  sequence?: number;
  error?: unknown;
  /** The move that was due when the refusal came. The refusal is shown until the game goes on. */
  refusedAt?: number;
}

/** Plays the user's moves. Each shows at once, and stays, through any outage, until the stream has it or the server refuses it. */
export function useHand(game: Game, role: Role, hint: string | undefined): Hand | undefined {
  const [sent, setSent] = useState<Sent>();
  const gameId = game.id;
  const moveNumber = game.moves.length + 1;
  const isActive = role.isPlaying && game.state === GameState.ACTIVE;

  if (sent?.error && sent.refusedAt === undefined) setSent({ ...sent, refusedAt: moveNumber });
  const current = sent?.moveNumber === moveNumber ? sent : undefined;
  const isPending = current && !current.error && game.sequence < (current.sequence ?? Infinity);

  function play(move: string, isLegal: boolean) {
    const attempt = { move, moveNumber, isLegal };
    const settle = (outcome: Partial<Sent>) => setSent((it) => (it === attempt ? { ...it, ...outcome } : it));
    setSent(attempt);
    client.playMove({ gameId, moveNumber, move }, { timeoutMs: Infinity }).then(
      (sequence) => settle({ sequence }),
      (error: unknown) => settle({ error }),
    );
  }

  if (!isActive) return undefined;
  return {
    seat: role.seat ?? game.turn,
    legalMoves: role.seats.includes(game.turn) ? game.legalMoves : undefined,
    pendingMove: isPending && current.isLegal ? current.move : undefined,
    hint,
    error: sent?.refusedAt === moveNumber ? sent.error : undefined,
    play,
  };
}
