import { type Game, GameState } from "@turnhall/sdk";
import { useState } from "react";
import { client, required } from "../api/client";
import { useQuery } from "../api/useQuery";
import { parseGrid } from "../catalog/gameTypes";
import type { Hand } from "../table/Board";
import type { Role } from "./roles";

interface Sent {
  move: string;
  moveNumber: number;
  isLegal: boolean;
  /** The game's sequence with the move in it, once the server has answered. */
  sequence?: number;
  error?: unknown;
}

/** Plays the user's moves. Each shows at once, and stays until the stream has it or the server refuses it. */
export function useHand(game: Game, role: Role, hint: string | undefined): Hand | undefined {
  const [sent, setSent] = useState<Sent>();
  const gameId = game.id;
  const moveNumber = game.moves.length + 1;
  const isActive = role.isPlaying && game.state === GameState.ACTIVE;
  const isMyTurn = isActive && role.seats.includes(game.turn);

  // Events do not list the legal moves, and on a grid they are simply the empty cells.
  const listed = useQuery(
    isMyTurn && !parseGrid(game.gameType) ? `${gameId} ${game.sequence}` : undefined,
    async (signal) => {
      const reply = await client.games.getGame({ gameId, includeLegalMoves: true }, { signal, timeoutMs: Infinity });
      return required(reply.game);
    },
  );

  const current = sent?.moveNumber === moveNumber ? sent : undefined;
  const isPending = current && !current.error && game.sequence < (current.sequence ?? Infinity);

  function play(move: string, isLegal: boolean) {
    const attempt = { move, moveNumber, isLegal };
    const settle = (outcome: Partial<Sent>) => setSent((it) => (it === attempt ? { ...it, ...outcome } : it));
    setSent(attempt);
    client.games.makeMove({ gameId, moveNumber, move }).then(
      (reply) => settle({ sequence: required(reply.game).sequence }),
      (error: unknown) => settle({ error }),
    );
  }

  if (!isActive) return undefined;
  return {
    seat: role.seat ?? game.turn,
    legalMoves: listed.data?.position === game.position ? listed.data.legalMoves : undefined,
    pendingMove: isPending && current.isLegal ? current.move : undefined,
    hint,
    error: sent?.error ?? listed.error,
    play,
  };
}
