import "./import.css";
import type { ImportGamesResponse } from "@turnhall/sdk";
import { useRef, useState } from "react";
import { client } from "../api/client";
import { ensureSession } from "../api/session";
import { useAction } from "../api/useAction";
import { ActionForm } from "../ui/ActionForm";
import { Choices } from "../ui/Choices";
import { Checkbox, Field, TextField } from "../ui/Field";
import { Page } from "../ui/Page";
import { ImportOutcome } from "./ImportOutcome";

const SOURCES = [
  { value: "paste", label: "Paste text" },
  { value: "file", label: "Choose a file" },
] as const;

/** The server takes 4 MiB as sent, and base64 adds a third. */
const MOST_MEGABYTES = 3;
/** The SDK repeats an import that outlasts one call, and each repeat goes on where the last broke off. */
const PATIENCE_MS = 300_000;
const EXAMPLE = '[White "Ada"]\n[Black "Bo"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0';

export default function ImportPage() {
  const [source, setSource] = useState<"paste" | "file">("paste");
  const [text, setText] = useState("");
  const picker = useRef<HTMLInputElement>(null);
  const [isPrivate, setPrivate] = useState(false);
  const [outcome, setOutcome] = useState<ImportGamesResponse>();

  const send = useAction(async () => {
    setOutcome(undefined);
    const file = picker.current?.files?.[0] ?? new Blob([text]);
    if (file.size > MOST_MEGABYTES * 1e6) {
      throw new Error(`That is more than the ${MOST_MEGABYTES} MB that one import takes. Split it into smaller files.`);
    }
    // As bytes, since the server reads more encodings than UTF-8.
    const value = new Uint8Array(await file.arrayBuffer());
    await ensureSession();
    const request = { file: { case: "data", value } as const, private: isPrivate };
    setOutcome(await client.games.importGames(request, { timeoutMs: PATIENCE_MS }));
  });

  return (
    <Page title="Import games" width="medium">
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
            label="Keep these games private"
            checked={isPrivate}
            onChange={({ target }) => setPrivate(target.checked)}
          />
        </ActionForm>
      </div>
      {outcome && <ImportOutcome outcome={outcome} />}
    </Page>
  );
}
