import "./import.css";
import { useRef, useState } from "react";
import { useShared } from "../api/listeners";
import { ensureSession, useMyId } from "../api/session";
import { useAction } from "../api/useAction";
import { ActionForm } from "../ui/ActionForm";
import { LinkButton } from "../ui/Button";
import { Choices } from "../ui/Choices";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { Checkbox, Field, TextField } from "../ui/Field";
import { Page } from "../ui/Page";
import { importFile, isRepeat, lastImport } from "./importing";
import { ImportOutcome } from "./ImportOutcome";

const SOURCES = [
  { value: "paste", label: "Paste text" },
  { value: "file", label: "Choose a file" },
] as const;

/** The server takes 4 MiB as sent, and base64 adds a third. */
const MOST_MEGABYTES = 3;
const EXAMPLE = '[White "Ada"]\n[Black "Bo"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0';

export default function ImportPage() {
  const [source, setSource] = useState<"paste" | "file">("paste");
  const [text, setText] = useState("");
  const picker = useRef<HTMLInputElement>(null);
  const [isPublic, setPublic] = useState(false);
  const [repeated, setRepeated] = useState<Uint8Array>();
  const myId = useMyId();
  const last = useShared(lastImport);

  const send = useAction(async () => {
    const file = picker.current?.files?.[0] ?? new Blob([text]);
    if (file.size > MOST_MEGABYTES * 1e6) {
      throw new Error(`That is more than the ${MOST_MEGABYTES} MB that one import takes. Split it into smaller files.`);
    }
    // As bytes, since the server reads more encodings than UTF-8.
    const value = new Uint8Array(await file.arrayBuffer());
    await ensureSession();
    if (await isRepeat(value)) setRepeated(value);
    else await importFile(value, isPublic);
  });

  return (
    <Page title="Import games" width="medium" actions={<LinkButton href="/study">Study boards</LinkButton>}>
      <p className="muted">
        Bring chess games as PGN, or other games as Turnhall exported them. Finished games are yours to step through,
        and unfinished ones to play on.
      </p>
      <div className="card">
        <ActionForm action={send} submit={send.busy ? "Importing…" : "Import"} error={send.error}>
          <Choices label="Source" options={SOURCES} value={source} onChange={setSource} />
          {source === "paste" ? (
            <Field label="Games">
              {(control) => (
                <textarea
                  {...control}
                  className="input import-text"
                  rows={8}
                  spellCheck={false}
                  placeholder={EXAMPLE}
                  required
                  value={text}
                  onChange={({ target }) => setText(target.value)}
                />
              )}
            </Field>
          ) : (
            <TextField
              ref={picker}
              className="input import-file"
              type="file"
              label="File"
              hint={`A .pgn or .txt file of up to ${MOST_MEGABYTES} MB, in any usual encoding.`}
              required
            />
          )}
          <Checkbox
            label="Let anyone see these games"
            checked={isPublic}
            onChange={({ target }) => setPublic(target.checked)}
          />
        </ActionForm>
      </div>
      {last && last.playerId === myId && <ImportOutcome outcome={last.outcome} />}
      {repeated && (
        <ConfirmDialog
          title="Import these games again?"
          confirm="Import again"
          act={() => importFile(repeated, isPublic)}
          onClose={() => setRepeated(undefined)}
        >
          You have imported them already, and they are among your study boards. This would make a second copy of each.
        </ConfirmDialog>
      )}
    </Page>
  );
}
