import { useState } from "react";
import { layoutOf } from "../board/position";

const EXAMPLES = { chess: ", such as Nf3", grid: ", such as b2" };

/** Takes a move as text, in any spelling that the referee understands. */
export function MoveInput({ gameType, onMove }: { gameType: string; onMove: (move: string) => void }) {
  const [text, setText] = useState("");
  const kind = layoutOf(gameType)?.kind;
  return (
    <form
      className="move-input"
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim()) onMove(text.trim());
        setText("");
      }}
    >
      <input
        className="input"
        aria-label="Type a move"
        placeholder={`Type a move${kind ? EXAMPLES[kind] : ""}`}
        autoCapitalize="none"
        autoComplete="off"
        spellCheck={false}
        enterKeyHint="send"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
    </form>
  );
}
