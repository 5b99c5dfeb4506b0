import { type CSSProperties, useRef, useState } from "react";
import { capitalize } from "../catalog/words";
import { usePreferences } from "../preferences/preferences";
import { classes } from "../ui/classes";
import { Dialog } from "../ui/Dialog";
import { Piece } from "./Piece";
import { colourOf, columnOf, kindName, kindOf, type Layout, mayReach, type Pieces, rowOf, squaresOf } from "./position";
import { type Highlights, Squares } from "./Squares";
import { useDrag } from "./useDrag";
import { usePremove } from "./usePremove";

interface ChessBoardProps {
  layout: Layout;
  pieces: Pieces;
  highlights: Highlights;
  flipped: boolean;
  /** How many moves led to this position. */
  ply: number;
  /** The colour whose pieces the user may pick up, if any. */
  colour: string | undefined;
  isMyTurn: boolean;
  /** Absent until it is the user's turn. */
  legalMoves: readonly string[] | undefined;
  onMove: (move: string) => void;
}

/** Putting the king on its rook castles too. */
const CASTLING: Partial<Record<string, string>> = { Ke1h1: "e1g1", Ke1a1: "e1c1", ke8h8: "e8g8", ke8a8: "e8c8" };

export function ChessBoard(props: ChessBoardProps) {
  const { layout, pieces, highlights, flipped, ply, colour, isMyTurn, legalMoves, onMove } = props;
  const { showLegalMoves, alwaysQueen } = usePreferences();
  const [picked, setPicked] = useState<string>();
  const [promoting, setPromoting] = useState<string>();
  const [droppedAtPly, setDroppedAtPly] = useState<number>();
  const [premove, setPremove] = usePremove(ply, legalMoves, onMove);
  const ghost = useRef<HTMLDivElement>(null);

  const isMine = (square: string) => pieces.has(square) && colourOf(pieces.get(square) ?? "") === colour;
  const chosen = picked && isMine(picked) ? picked : undefined;
  const targets = legalMoves?.filter((move) => move.slice(0, 2) === chosen).map((move) => move.slice(2, 4)) ?? [];

  // The turn may begin while the user chooses a piece, and show that the pawn cannot go there.
  if (promoting && (!colour || legalMoves?.includes(`${promoting}q`) === false)) setPromoting(undefined);

  /** Plays, asks for the promotion or premoves, and says whether it could. */
  function attempt(from: string, to: string): boolean {
    const piece = pieces.get(from) ?? "";
    const move = CASTLING[piece + from + to] ?? from + to;
    const promotes = kindOf(piece) === "p" && /[18]$/.test(to);
    const usual = promotes ? `${move}q` : move;
    if (!(legalMoves?.includes(usual) ?? mayReach(piece, from, move.slice(2)))) return false;
    if (promotes && !alwaysQueen) setPromoting(move);
    else commit(usual);
    return true;
  }

  function commit(move: string) {
    if (legalMoves) onMove(move);
    else setPremove({ move, ply: isMyTurn ? ply : ply + 1 });
  }

  function pick(square: string | undefined) {
    setPremove(undefined);
    setPicked(square);
  }

  function press(square: string) {
    const changesMind = isMine(square) && !legalMoves;
    if (chosen && square !== chosen && !changesMind && attempt(chosen, square)) setPicked(undefined);
    else pick(square !== chosen && isMine(square) ? square : undefined);
  }

  const { lifted, handlers } = useDrag({
    ghost,
    canDrag: isMine,
    onLift: pick,
    onDrop(from, to) {
      if (to === from) return;
      setPicked(undefined);
      if (to && isMine(from) && attempt(from, to) && legalMoves) setDroppedAtPly(ply + 1);
    },
  });

  function draw(square: string) {
    const piece = pieces.get(square);
    if (!piece) return null;
    const [from, to] = highlights.last ?? [];
    if (!from || square !== to || droppedAtPly === ply) {
      return <Piece piece={piece} className={classes(square === lifted && "lifted")} />;
    }
    const step = flipped ? -100 : 100;
    const start = `${(columnOf(from) - columnOf(to)) * step}% ${(rowOf(to) - rowOf(from)) * step}%`;
    const className = classes("sliding", square === lifted && "lifted");
    return <Piece key={ply} piece={piece} className={className} style={{ "--start": start } as CSSProperties} />;
  }

  const held = lifted && pieces.get(lifted);
  return (
    <>
      <div className={classes("chess-board", showLegalMoves && "shows-targets")} {...handlers}>
        <Squares
          label={`Board, from ${flipped ? "Black" : "White"}'s side`}
          layout={layout}
          pieces={pieces}
          flipped={flipped}
          highlights={{
            ...highlights,
            chosen: [chosen],
            target: targets,
            premove: squaresOf(layout, colour && premove),
          }}
          isLive={isMine}
          onPress={press}
          onEscape={() => pick(undefined)}
        >
          {draw}
        </Squares>
        <div ref={ghost} className="ghost">
          {held && <Piece piece={held} />}
        </div>
      </div>
      {promoting && (
        <Dialog title="Promote to" onClose={() => setPromoting(undefined)}>
          <div className="promotions">
            {["q", "r", "b", "n"].map((kind) => (
              <button
                key={kind}
                type="button"
                aria-label={capitalize(kindName(kind))}
                onClick={() => {
                  setPromoting(undefined);
                  commit(promoting + kind);
                }}
              >
                <Piece piece={colour === "white" ? kind.toUpperCase() : kind} />
              </button>
            ))}
          </div>
        </Dialog>
      )}
    </>
  );
}
