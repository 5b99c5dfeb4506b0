import "./script.css";
import { useState } from "react";
import { count } from "../catalog/words";
import { Button } from "../ui/Button";
import { TextField } from "../ui/Field";

const FEW = 24;
const PAGE = 100;

/** A button for each move. Many of them get a filter, and come a page at a time. */
export function MovePicker({ moves, onMove }: { moves: readonly string[]; onMove: (move: string) => void }) {
  const [filter, setFilter] = useState("");
  const [most, setMost] = useState(PAGE);
  const isMany = moves.length > FEW;
  const words = isMany ? filter.toLowerCase().split(" ") : [];
  const found = moves.filter((move) => words.every((word) => move.toLowerCase().includes(word)));
  return (
    <>
      {isMany && (
        <TextField
          type="search"
          label={`Find among ${count(moves.length, "move")}`}
          autoComplete="off"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      )}
      <div className="row move-picker" role="group" aria-label="Legal moves">
        {found.slice(0, most).map((move) => (
          <Button key={move} onClick={() => onMove(move)}>
            {move}
          </Button>
        ))}
        {found.length > most && (
          <Button variant="quiet" onClick={() => setMost(most * 5)}>
            Show more
          </Button>
        )}
      </div>
      {found.length === 0 && (
        <p className="muted small" role="status">
          No move matches.
        </p>
      )}
    </>
  );
}
