import { useState } from "react";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";

/** For rules that do not list their moves. A refused move stays to be mended, and the caller shows why. */
export function MoveField({ onMove }: { onMove: (move: string) => Promise<void> }) {
  const [text, setText] = useState("");
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (!text.trim()) return;
        onMove(text.trim()).then(
          () => setText((now) => (now === text ? "" : now)),
          () => undefined,
        );
      }}
    >
      <Field label="Your move">
        {(control) => (
          <div className="input-row">
            <input
              {...control}
              className="input"
              autoCapitalize="none"
              autoComplete="off"
              spellCheck={false}
              enterKeyHint="send"
              value={text}
              onChange={({ target }) => setText(target.value)}
            />
            <Button type="submit" variant="primary">
              Play
            </Button>
          </div>
        )}
      </Field>
    </form>
  );
}
