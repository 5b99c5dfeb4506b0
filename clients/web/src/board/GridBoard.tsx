import { type CSSProperties, useLayoutEffect, useRef, useState } from "react";
import { Button } from "../ui/Button";
import { classes } from "../ui/classes";
import { Mark } from "./Piece";
import type { Layout, Pieces } from "./position";
import { type Highlights, Squares } from "./Squares";

/** On a cell narrower than this a finger often misses, so its first tap only aims. */
const FINGER_PX = 30;
const MOST_CELLS_WITHOUT_ZOOM = 10;

interface GridBoardProps {
  layout: Layout;
  pieces: Pieces;
  highlights: Highlights;
  /** The mark that the user may place now, if any. */
  mark: string | undefined;
  onMove: (cell: string) => void;
}

export function GridBoard({ layout, pieces, highlights, mark, onMove }: GridBoardProps) {
  const viewport = useRef<HTMLDivElement>(null);
  const needsAim = useRef(false);
  const [aim, setAim] = useState<string>();
  const [zoomed, setZoomed] = useState(false);
  const isFree = (cell: string) => mark !== undefined && !pieces.has(cell);
  const aimed = aim && isFree(aim) ? aim : undefined;
  const dense = Math.max(layout.width, layout.height) > MOST_CELLS_WITHOUT_ZOOM;

  // Zooming in keeps the action in view.
  useLayoutEffect(() => {
    const frame = viewport.current;
    if (!zoomed || !frame) return;
    const cell = frame.querySelector<HTMLElement>(".chosen") ?? frame.querySelector<HTMLElement>(".last");
    const [x, y] = cell ? [cell.offsetLeft, cell.offsetTop] : [frame.scrollWidth / 2, frame.scrollHeight / 2];
    frame.scrollTo(x - frame.clientWidth / 2, y - frame.clientHeight / 2);
  }, [zoomed]);

  function place(cell: string) {
    setAim(undefined);
    onMove(cell);
  }

  function press(cell: string) {
    if (!isFree(cell)) return;
    if (needsAim.current && cell !== aimed) setAim(cell);
    else place(cell);
    needsAim.current = false;
  }

  return (
    <div
      className={classes("grid-board", zoomed && "zoomed")}
      style={{ "--columns": layout.width, "--rows": layout.height } as CSSProperties}
      onPointerDown={({ pointerType, target }) => {
        const width = (target as Element).closest(".cell")?.clientWidth ?? Infinity;
        needsAim.current = dense && pointerType === "touch" && width < FINGER_PX;
      }}
    >
      <div ref={viewport} className="grid-viewport">
        <Squares
          label="Board"
          layout={layout}
          pieces={pieces}
          highlights={{ ...highlights, chosen: [aimed] }}
          isLive={isFree}
          onPress={press}
          onEscape={() => setAim(undefined)}
        >
          {(cell) => {
            const piece = pieces.get(cell) ?? (cell === aimed ? mark : undefined);
            return piece && <Mark piece={piece} />;
          }}
        </Squares>
      </div>
      {dense && (
        <div className="grid-tools">
          <Button icon="zoom" onClick={() => setZoomed(!zoomed)}>
            {zoomed ? "Whole board" : "Zoom in"}
          </Button>
          {aimed && (
            <Button variant="primary" onClick={() => place(aimed)}>
              Play {aimed}
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
