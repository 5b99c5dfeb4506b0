import type { Player } from "@turnhall/sdk";
import { client, required } from "../api/client";
import { placeError } from "../api/placeError";
import { refreshPlayer } from "../api/players";
import { useAction } from "../api/useAction";
import { ActionForm } from "../ui/ActionForm";
import { Dialog } from "../ui/Dialog";
import { TextField } from "../ui/Field";
import { useText } from "../ui/useText";
import { CurrentPassword } from "./CurrentPassword";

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
  hasPassword: boolean;
  onSaved: (me: Player) => void;
  onClose: () => void;
}

export function ChangeDialog({ me, detail, hasPassword, onSaved, onClose }: ChangeDialogProps) {
  const text = useText(detail === "password" ? "" : me[detail]);
  const currentPassword = useText();
  const save = useAction(async () => {
    const { player } = await client.accounts.updatePlayer({
      playerId: "me",
      [detail]: text.value,
      currentPassword: currentPassword.value,
    });
    await refreshPlayer(me.id);
    onSaved(required(player));
  });
  const errors = placeError(save.error, [detail, "currentPassword"]);

  return (
    <Dialog
      title={detail === "password" && !hasPassword ? "Set a password" : `Change your ${detail}`}
      onClose={onClose}
    >
      <ActionForm action={save} submit="Save" error={errors.form}>
        <TextField {...INPUTS[detail]} error={errors[detail]} {...text} />
        {detail !== "name" && hasPassword && <CurrentPassword error={errors.currentPassword} {...currentPassword} />}
      </ActionForm>
    </Dialog>
  );
}
