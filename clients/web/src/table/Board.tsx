import "../board/pieces.css";
import "../board/boards.css";
import { ChessBoard } from "../board/ChessBoard";
import { GridBoard } from "../board/GridBoard";
import { parseDeal } from "../board/hearts/deal";
import { HeartsTable } from "../board/hearts/HeartsTable";
import { PlainBoard } from "../board/PlainBoard";
import { layoutOf, squaresOf } from "../board/position";
import { checkedKing, type Match, moversOf, piecesAfter, piecesAt } from "./match";
import type { Stepping } from "./useStepping";

/** The user's part in a game that is being played. */
export interface Hand {
  /** The seat that they move for, now or next. */
  seat: number;
  /** Absent until it is their turn. */
  legalMoves: readonly string[] | undefined;
  /** A move of theirs that is shown before the referee has confirmed it. */
  pendingMove: string | undefined;
  hint: string | undefined;
  /** Why their last move was refused. */
  error: unknown;
  /** `isLegal` is false for text that only the referee can make sense of. */
  play: (move: string, isLegal: boolean) => void;
}

interface BoardProps {
  match: Match;
  stepping: Stepping;
  hand: Hand | undefined;
  flipped: boolean;
  /** The position at `stepping.ply`, for a game that cannot be drawn. */
  plainPosition: string | undefined;
}

/** Chooses the board for a game, and works out what stands on it. */
export function Board({ match, stepping, hand: anyHand, flipped, plainPosition }: BoardProps) {
  const layout = layoutOf(match.gameType);
  const hand = stepping.isLatest ? anyHand : undefined;
  const pending = hand?.pendingMove;
  const isMyTurn = hand !== undefined && moversOf(match).includes(hand.seat) && !pending;
  const legalMoves = isMyTurn ? hand.legalMoves : undefined;
  const onMove = (move: string) => hand?.play(move, true);
  const deal = parseDeal(match.gameType, plainPosition ?? match.position);
  if (deal) {
    const movers = stepping.isLatest ? moversOf(match) : [];
    return <HeartsTable {...{ deal, movers, legalMoves, pending, onMove }} isRefused={Boolean(hand?.error)} />;
  }
  if (!layout)
    return <PlainBoard position={<pre>{plainPosition ?? "…"}</pre>} legalMoves={legalMoves} onMove={onMove} />;

  const played = pending ? undefined : match.history[stepping.ply - 1];
  const pieces = pending ? piecesAfter(match, layout, pending) : piecesAt(match, layout, stepping.ply);
  const highlights = {
    last: squaresOf(layout, pending ?? played?.move),
    check: [checkedKing(pieces, played)],
    winning: played?.winningLine,
    hint: squaresOf(layout, isMyTurn ? hand.hint : undefined),
  };
  const side = hand && match.sides[hand.seat];
  const common = { layout, pieces, highlights, onMove };
  if (layout.kind === "grid") return <GridBoard {...common} mark={isMyTurn ? side : undefined} />;
  const ply = stepping.ply + (pending ? 1 : 0);
  return <ChessBoard {...common} {...{ flipped, ply, isMyTurn, legalMoves }} colour={side} />;
}
