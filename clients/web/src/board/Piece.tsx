import type { ComponentProps } from "react";
import { classes } from "../ui/classes";
import { colourOf, kindOf, type PieceKind } from "./position";

const disc = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
const bar = (y: number, half: number) =>
  `M${50 - half} ${y}h${2 * half}a3.5 3.5 0 0 1 0 7h${-2 * half}a3.5 3.5 0 0 1 0-7z`;
const foot = (half: number) => `M${50 - half} 88v-4a7 7 0 0 1 7-7h${2 * half - 14}a7 7 0 0 1 7 7v4z`;
const BAND = "M31 68h38l1 9H30z";

/** Each piece's parts from back to front, and the lines drawn on them. */
const DRAWINGS: Record<PieceKind, { parts: string[]; lines: string }> = {
  p: {
    parts: ["M42 52c0 11-3 18-8 25h32c-5-7-8-14-8-25z", disc(50, 33, 13), bar(45, 12), foot(23)],
    lines: "",
  },
  r: {
    parts: ["M35 40l-3 37h36l-3-37z", "M26 16h11v8h7.5v-8h11v8H63v-8h11v17l-9 7H35l-9-7z", foot(27)],
    lines: "M37 40h26M34 77h32",
  },
  n: {
    parts: [
      "M31 77c0-12 9-17 16-23 2-2 3-5 2-8-4 4-9 5-14 6-3 2-4 6-8 7-5 0-11-4-11-9 0-3 5-8 9-15 2-4 4-8 9-11l1-12 9 8 5-8 4 9c18 3 26 22 21 56z",
      foot(27),
    ],
    lines: `${disc(36, 34, 1.2)}M23 50l.5-.5M56 29c9 6 12 20 11 39M34 77h36`,
  },
  b: {
    parts: [
      "M41 64c0 5-3 10-8 13h34c-5-3-8-8-8-13z",
      "M50 19C38 28 30 37 31 47c1 5 3 8 7 12h24c4-4 6-7 7-12 1-10-7-19-19-28z",
      disc(50, 15, 5),
      bar(58, 13),
      foot(26),
    ],
    lines: "M57 33l-8 14M40 58h20M36 77h28",
  },
  q: {
    parts: [
      "M31 68 15 32l19 19-2-29 12 26 6-31 6 31 12-26-2 29 19-19-16 36z",
      disc(15, 30, 5) + disc(31.5, 20, 5) + disc(50, 15, 5) + disc(68.5, 20, 5) + disc(85, 30, 5),
      BAND,
      foot(28),
    ],
    lines: "M34 68h32M33 77h34",
  },
  k: {
    parts: [
      "M46.5 6h7v6h6v7h-6v10h-7V19h-6v-7h6z",
      "M31 68C24 60 15 54 16 44c1-13 22-16 34 1 12-17 33-14 34-1 1 10-8 16-15 24z",
      "M50 26c8 0 10 6 8 12l-8 15-8-15c-2-6 0-12 8-12z",
      BAND,
      foot(28),
    ],
    lines: "M42.5 39 50 53l7.5-14M50 53v15M34 68h32M33 77h34",
  },
};

/** A chess piece, by its FEN letter. */
export function Piece({ piece, className, ...svg }: { piece: string } & ComponentProps<"svg">) {
  const { parts, lines } = DRAWINGS[kindOf(piece)];
  return (
    <svg className={classes("piece", colourOf(piece), className)} viewBox="0 0 100 100" aria-hidden="true" {...svg}>
      {parts.map((part) => (
        <path key={part} d={part} />
      ))}
      <path className="lines" d={lines} />
    </svg>
  );
}

const MARKS: Partial<Record<string, string>> = {
  x: "M27 27l46 46M73 27 27 73",
  o: disc(50, 50, 26),
  y: "M50 24l28 49H22z",
  z: "M27 27h46v46H27z",
};

/** A grid's mark. Each side has a shape as well as a colour. */
export function Mark({ piece, className, ...svg }: { piece: string } & ComponentProps<"svg">) {
  return (
    <svg className={classes("mark", `mark-${piece}`, className)} viewBox="0 0 100 100" aria-hidden="true" {...svg}>
      <path d={MARKS[piece]} />
    </svg>
  );
}
