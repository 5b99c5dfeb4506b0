import { type Game, GameState } from "@turnhall/sdk";
import { useState } from "react";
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

/** Plays the user's moves. Each shows at once, and stays, through any outage, until the stream has it or the server refuses it. */
export function useHand(game: Game, role: Role, hint: string | undefined): Hand | undefined {
  const [sent, setSent] = useState<Sent>();
  const gameId = game.id;
  const moveNumber = game.moves.length + 1;
  // Where several move at once, the others' moves neither confirm the user's nor clear its refusal.
  const stage = isGeneral(game) ? game.history.filter(({ seat }) => role.seats.includes(seat)).length : moveNumber;
  const isActive = role.isPlaying && game.state === GameState.ACTIVE;

  if (sent?.error && sent.refusedAt === undefined) setSent({ ...sent, refusedAt: stage });
  const current = sent?.stage === stage ? sent : undefined;
  const isPending = current && !current.error && game.sequence < (current.sequence ?? Infinity);

  function play(move: string, isLegal: boolean) {
    const attempt = { move, stage, isLegal };
    const settle = (outcome: Partial<Sent>) => setSent((it) => (it === attempt ? { ...it, ...outcome } : it));
    setSent(attempt);
    client.playMove({ gameId, moveNumber, move }, { timeoutMs: Infinity }).then(
      (sequence) => settle({ sequence }),
      (error: unknown) => settle({ error }),
    );
  }

  if (!isActive) return undefined;
  const mover = game.movers.find((seat) => role.seats.includes(seat));
  return {
    seat: role.seat ?? mover ?? game.turn,
    legalMoves: mover === undefined ? undefined : game.legalMoves,
    pendingMove: isPending && current.isLegal ? current.move : undefined,
    hint,
    error: sent?.refusedAt === stage ? sent.error : undefined,
    play,
  };
}
