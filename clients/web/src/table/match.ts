import type { Move } from "@turnhall/sdk";
import {
  afterChessMove,
  CHESS_START,
  kindName,
  kindOf,
  type Layout,
  layoutOf,
  parsePieces,
  type Pieces,
  sideName,
  squaresOf,
} from "../board/position";

export type Played = Pick<Move, "seat" | "move" | "notation" | "check" | "winningLine">;

/** What the table shows of a game, whether the server referees it or the practice engine. */
export interface Match {
  gameType: string;
  sides: readonly string[];
  /** Empty for the standard start. */
  startPosition: string;
  position: string;
  turn: number;
  /** The seats that may move. Without it, only `turn` may. */
  movers?: readonly number[];
  /** Whether the server set the game up. Its seats need not move in order. */
  isGeneral?: boolean;
  history: readonly Played[];
}

/** Whether it is a general game of which the page knows nothing, such as a script. */
export const isUnknownGeneral = ({ isGeneral = false, gameType }: Match) => isGeneral && gameType !== "hearts";

export const moversOf = ({ movers, turn }: Match) => movers ?? [turn];

/** The pieces after the first `ply` moves. */
export function piecesAt(match: Match, layout: Layout, ply: number): Pieces {
  if (layout.kind === "chess" && ply < match.history.length) {
    const moves = match.history.slice(0, ply).map(({ move }) => move);
    return moves.reduce(afterChessMove, parsePieces(match.startPosition || CHESS_START));
  }
  const pieces = new Map(parsePieces(match.position));
  for (const { move } of match.history.slice(ply)) pieces.delete(move);
  return pieces;
}

/** The pieces after a move that has yet to be confirmed. */
export function piecesAfter(match: Match, layout: Layout, move: string): Pieces {
  const pieces = parsePieces(match.position);
  return layout.kind === "chess"
    ? afterChessMove(pieces, move)
    : new Map(pieces).set(move, match.sides[match.turn] ?? "");
}

/** The square of the king that a move attacks. */
export function checkedKing(pieces: Pieces, played: Played | undefined): string | undefined {
  const king = played?.seat === 0 ? "k" : "K";
  return played?.check ? [...pieces].find(([, piece]) => piece === king)?.[0] : undefined;
}

/** The move that led to `ply`, as a sentence for a screen reader. */
export function spokenMove(match: Match, ply: number): string {
  const played = match.history[ply - 1];
  if (!played) return "Start of the game.";
  const side = sideName(match.gameType, match.sides[played.seat]);
  const layout = layoutOf(match.gameType);
  if (played.move === "?") return `${side} made a hidden move.`;
  if (layout?.kind !== "chess") return `${side} played ${played.notation || played.move}.`;

  const [from = "", to = ""] = squaresOf(layout, played.move);
  const before = piecesAt(match, layout, ply - 1);
  const piece = before.get(from) ?? "";
  const taken = before.get(to) ?? (kindOf(piece) === "p" && from[0] !== to[0] ? "p" : undefined);
  const promotion = played.move.slice(4);
  const castling = `castles ${to.startsWith("g") ? "kingside" : "queenside"}`;
  const parts = [
    played.notation.startsWith("O-O") ? castling : `${kindName(piece)} ${from} to ${to}`,
    taken && `takes ${kindName(taken)}`,
    promotion && `promotes to ${kindName(promotion)}`,
    played.check && "check",
  ];
  return `${side} ${parts.filter(Boolean).join(", ")}.`;
}
