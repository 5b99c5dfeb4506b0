import type { Game } from "@turnhall/sdk";
import { useState } from "react";
import { client } from "../api/client";
import { placeError } from "../api/placeError";
import { ensureSession } from "../api/session";
import { useAction } from "../api/useAction";
import { ActionForm } from "../ui/ActionForm";
import { Choices } from "../ui/Choices";
import { Field } from "../ui/Field";
import { useText } from "../ui/useText";

const REASONS = ["Abuse", "Cheating", "Name", "Spam", "Other"].map((label) => ({ label, value: label.toLowerCase() }));

export function ReportForm({ playerId, game, onSent }: { playerId: string; game?: Game; onSent: () => void }) {
  const [reason, setReason] = useState("abuse");
  const text = useText();
  const send = useAction(async () => {
    await ensureSession();
    const place = { gameId: game?.id, inviteCode: game?.inviteCode };
    await client.community.createReport({ playerId, reason, text: text.value, ...place });
    onSent();
  });
  const errors = placeError(send.error, ["text"]);
  const hint = game
    ? "The moderators get this game and a copy of its chat."
    : "If it happened in a game, report it from there, so that the moderators get its chat.";
  return (
    <ActionForm action={send} submit="Send report" error={errors.form}>
      <Choices label="Reason" options={REASONS} value={reason} onChange={setReason} />
      <Field label="What happened?" hint={hint} error={errors.text}>
        {(control) => <textarea className="input" rows={4} maxLength={2000} dir="auto" {...control} {...text} />}
      </Field>
    </ActionForm>
  );
}
