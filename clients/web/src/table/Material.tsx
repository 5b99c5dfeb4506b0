import { Piece } from "../board/Piece";
import type { PieceKind, Pieces } from "../board/position";
import { count } from "../catalog/words";

const WORTH = { q: 9, r: 5, b: 3, n: 3, p: 1 } satisfies Partial<Record<PieceKind, number>>;

/** The chess pieces that a side has more of than the other, and its lead in pawns. */
export function Material({ pieces, seat }: { pieces: Pieces; seat: number }) {
  const onBoard = (piece: string) => [...pieces.values()].filter((it) => it === piece).length;
  const kinds = Object.entries(WORTH).map(([kind, worth]) => {
    const surplus = (onBoard(kind.toUpperCase()) - onBoard(kind)) * (seat === 0 ? 1 : -1);
    return { kind, worth, surplus };
  });
  const lead = kinds.reduce((sum, { worth, surplus }) => sum + worth * surplus, 0);
  const extras = kinds.flatMap(({ kind, surplus }) => Array<string>(Math.max(0, surplus)).fill(kind));
  if (extras.length === 0) return null;
  return (
    <div className="material">
      {extras.map((kind, index) => (
        <Piece key={index} piece={kind} />
      ))}
      {lead > 0 && (
        <span role="img" aria-label={`Ahead by ${count(lead, "point")} of material`}>
          +{lead}
        </span>
      )}
    </div>
  );
}
