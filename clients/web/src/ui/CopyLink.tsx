import { useRef, useState } from "react";
import { Button } from "./Button";
import { Field } from "./Field";

/** A link to one of this site's paths, with a button that copies it. */
export function CopyLink({ label, path }: { label: string; path: string }) {
  const input = useRef<HTMLInputElement>(null);
  const [note, setNote] = useState<string>();
  const url = location.origin + path;

  async function copy() {
    input.current?.select();
    try {
      await navigator.clipboard.writeText(url);
      setNote("Copied.");
    } catch {
      // Browsers withhold the clipboard from plain HTTP.
      setNote("The link is selected: copy it with your keyboard or menu.");
    }
  }

  return (
    <Field label={label}>
      {(control) => (
        <>
          <div className="input-row">
            <input ref={input} className="input" readOnly value={url} {...control} />
            <Button icon="copy" onClick={() => void copy()}>
              Copy
            </Button>
          </div>
          <p className="muted small" role="status">
            {note}
          </p>
        </>
      )}
    </Field>
  );
}
