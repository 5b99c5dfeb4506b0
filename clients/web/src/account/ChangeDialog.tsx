import type { Player } from "@turnhall/sdk";
import { useState } from "react";
import { client } from "../api/client";
import { placeError } from "../api/placeError";
import { refreshPlayer } from "../api/players";
import { useAction } from "../api/useAction";
import { ActionForm } from "../ui/ActionForm";
import { Dialog } from "../ui/Dialog";
import { TextField } from "../ui/Field";

const INPUTS = {
  name: { label: "New name", autoComplete: "username", required: true, hint: "Up to 32 characters, in any script." },
  email: { label: "New email", type: "email", autoComplete: "email", hint: "Leave it empty to remove your email." },
  password: {
    label: "New password",
    type: "password",
    autoComplete: "new-password",
    required: true,
    hint: "At least 8 characters.",
  },
};

export type Detail = keyof typeof INPUTS;

interface ChangeDialogProps {
  me: Player;
  detail: Detail;
  onSaved: () => void;
  onClose: () => void;
}

export function ChangeDialog({ me, detail, onSaved, onClose }: ChangeDialogProps) {
  const [value, setValue] = useState(detail === "password" ? "" : me[detail]);
  const [currentPassword, setCurrentPassword] = useState("");
  const save = useAction(async () => {
    await client.accounts.updatePlayer({ playerId: "me", [detail]: value, currentPassword });
    await refreshPlayer(me.id);
    onSaved();
  });
  const errors = placeError(save.error, [detail, "currentPassword"]);

  return (
    <Dialog title={`Change your ${detail}`} onClose={onClose}>
      <ActionForm action={save} submit="Save" error={errors.form}>
        <TextField
          {...INPUTS[detail]}
          error={errors[detail]}
          value={value}
          onChange={({ target }) => setValue(target.value)}
        />
        {detail !== "name" && (
          <TextField
            label="Current password"
            type="password"
            autoComplete="current-password"
            required
            error={errors.currentPassword}
            value={currentPassword}
            onChange={({ target }) => setCurrentPassword(target.value)}
          />
        )}
      </ActionForm>
    </Dialog>
  );
}
