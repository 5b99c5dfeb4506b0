import "./pieces.css";
import type { Game } from "@turnhall/sdk";
import { SUITS } from "./hearts/suits";
import { Mark, Piece } from "./Piece";
import { columnOf, layoutOf, parsePieces, rowOf } from "./position";

const upTo = (length: number) => Array.from({ length }, (_, index) => index);

const DARK_SQUARES = upTo(64)
  .filter((index) => (index + (index >> 3)) % 2 === 1)
  .map((index) => `M${index % 8} ${index >> 3}h1v1h-1z`)
  .join("");

/** A small picture of a game's position. */
export function MiniBoard({ game }: { game: Pick<Game, "gameType" | "position" | "options"> }) {
  const layout = layoutOf(game.gameType);
  if (game.gameType === "hearts") {
    return (
      <svg className="mini-board cards" viewBox="-3 -3 16 16" aria-hidden="true">
        <rect x={-3} y={-3} width={16} height={16} />
        <path d={SUITS.H.outline} />
      </svg>
    );
  }
  // A general game's position is JSON, which makes no picture.
  if (game.options) {
    return (
      <svg className="mini-board die" viewBox="0 0 16 16" aria-hidden="true">
        <rect x={4} y={4} width={8} height={8} rx={1.5} />
        <path d="M6 6h0M10 6h0M8 8h0M6 10h0M10 10h0" />
      </svg>
    );
  }
  if (!layout) {
    return (
      <span className="mini-board plain" aria-hidden="true">
        {game.position}
      </span>
    );
  }
  const { kind, width, height } = layout;
  const Drawing = kind === "chess" ? Piece : Mark;
  const lines = [
    ...upTo(width - 1).map((x) => `M${x + 1} 0v${height}`),
    ...upTo(height - 1).map((y) => `M0 ${y + 1}h${width}`),
  ];
  return (
    <svg className={`mini-board ${kind}`} viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
      <rect width={width} height={height} />
      <path d={kind === "chess" ? DARK_SQUARES : lines.join("")} />
      {Array.from(parsePieces(game.position), ([square, piece]) => (
        <Drawing key={square} piece={piece} x={columnOf(square)} y={height - 1 - rowOf(square)} width={1} height={1} />
      ))}
    </svg>
  );
}
