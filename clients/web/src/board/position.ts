import { parseGrid } from "../catalog/gameTypes";
import { capitalize } from "../catalog/words";

// The page knows how to draw a move, but not whether it is legal: that is the referee's job.

export interface Layout {
  kind: "chess" | "grid";
  width: number;
  height: number;
}

/** What stands on each occupied square: a FEN letter, or a grid's mark. */
export type Pieces = ReadonlyMap<string, string>;

export const CHESS_START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";

const CHESS: Layout = { kind: "chess", width: 8, height: 8 };
const PIECE_NAMES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };
const MARK_NAMES: Partial<Record<string, string>> = { x: "X", o: "O", y: "Triangle", z: "Square" };

export type PieceKind = keyof typeof PIECE_NAMES;

/** `undefined` for a plugged-in game, which the page cannot draw. */
export function layoutOf(gameType: string): Layout | undefined {
  const grid = parseGrid(gameType);
  if (grid) return { kind: "grid", width: grid.width, height: grid.height };
  return gameType === "chess" ? CHESS : undefined;
}

/** Columns and rows count from 0 at `a1`, the bottom left. */
export const squareAt = (column: number, row: number) => String.fromCharCode(97 + column) + String(row + 1);
export const columnOf = (square: string) => square.charCodeAt(0) - 97;
export const rowOf = (square: string) => Number(square.slice(1)) - 1;

export const kindOf = (piece: string) => piece.toLowerCase() as PieceKind;
export const colourOf = (piece: string) => (piece === piece.toLowerCase() ? "black" : "white");

export function pieceName(layout: Layout, piece: string): string {
  return layout.kind === "grid" ? (MARK_NAMES[piece] ?? piece) : `${colourOf(piece)} ${PIECE_NAMES[kindOf(piece)]}`;
}

export const kindName = (piece: string) => PIECE_NAMES[kindOf(piece)];

export function sideName(gameType: string, side = ""): string {
  return (parseGrid(gameType) && MARK_NAMES[side]) ?? capitalize(side);
}

/** Reads a FEN or a grid's position. Both list their rows from the top. */
export function parsePieces(position: string): Pieces {
  const rows = (position.split(" ")[0] ?? "").split("/").reverse();
  const pieces = new Map<string, string>();
  rows.forEach((text, row) => {
    Array.from(text.replace(/\d/g, (gap) => ".".repeat(Number(gap)))).forEach((piece, column) => {
      if (piece !== ".") pieces.set(squareAt(column, row), piece);
    });
  });
  return pieces;
}

/** The squares that a move touches: its cell, or where it starts and ends. */
export function squaresOf(layout: Layout, move: string | undefined): string[] {
  if (!move) return [];
  return layout.kind === "grid" ? [move] : [move.slice(0, 2), move.slice(2, 4)];
}

/** The pieces after a legal move in UCI. */
export function afterChessMove(before: Pieces, move: string): Pieces {
  const [from, to, promotion] = [move.slice(0, 2), move.slice(2, 4), move.slice(4)];
  const pieces = new Map(before);
  const carry = (source: string, target: string) => {
    pieces.set(target, pieces.get(source) ?? "");
    pieces.delete(source);
  };
  const piece = before.get(from) ?? "";
  const sideways = columnOf(to) - columnOf(from);
  const row = rowOf(from);
  carry(from, to);
  if (promotion) pieces.set(to, colourOf(piece) === "white" ? promotion.toUpperCase() : promotion);
  if (kindOf(piece) === "p" && sideways !== 0 && !before.has(to)) pieces.delete(squareAt(columnOf(to), row));
  if (kindOf(piece) === "k" && sideways === 2) carry(squareAt(7, row), squareAt(5, row));
  if (kindOf(piece) === "k" && sideways === -2) carry(squareAt(0, row), squareAt(3, row));
  return pieces;
}

/** Whether a piece could ever go from one square to the other, which is all that can be asked of a premove. */
export function mayReach(piece: string, from: string, to: string): boolean {
  const across = Math.abs(columnOf(to) - columnOf(from));
  const forward = (rowOf(to) - rowOf(from)) * (colourOf(piece) === "white" ? 1 : -1);
  const along = Math.abs(forward);
  const [straight, diagonal] = [across === 0 || along === 0, across === along];
  const homeRow = colourOf(piece) === "white" ? rowOf(from) : 7 - rowOf(from);
  return {
    p: (forward === 1 && across <= 1) || (forward === 2 && across === 0 && homeRow === 1),
    n: across * along === 2,
    b: diagonal,
    r: straight,
    q: straight || diagonal,
    k: Math.max(across, along) === 1 || (across === 2 && along === 0 && homeRow === 0),
  }[kindOf(piece)];
}
