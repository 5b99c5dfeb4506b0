import type { Player } from "@turnhall/sdk";
import { endSession } from "../activity/signOut";
import { client } from "../api/client";
import { placeError } from "../api/placeError";
import { refreshPlayer } from "../api/players";
import { useAction } from "../api/useAction";
import { ActionForm } from "../ui/ActionForm";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { Dialog } from "../ui/Dialog";
import { TextField } from "../ui/Field";
import { useText } from "../ui/useText";

const TITLE = "Delete your account?";
const CONFIRM = "Delete for good";

/** A registered player confirms with their password, and a guest with a button. */
export function DeleteAccountDialog({ me, onClose }: { me: Player; onClose: () => void }) {
  const password = useText();
  async function deleteAccount() {
    await endSession(() => client.accounts.deletePlayer({ playerId: "me", currentPassword: password.value }));
    await refreshPlayer(me.id);
  }
  const action = useAction(deleteAccount);
  const errors = placeError(action.error, ["currentPassword"]);
  const warning = (
    <>
      This cannot be undone. <bdi>{me.name}</bdi> forfeits any games in progress and leaves the leaderboards, and
      imported games are deleted. Your opponents keep their games, without your name.
    </>
  );

  if (me.guest) {
    return (
      <ConfirmDialog title={TITLE} confirm={CONFIRM} act={deleteAccount} onClose={onClose}>
        {warning}
      </ConfirmDialog>
    );
  }
  return (
    <Dialog title={TITLE} onClose={onClose}>
      <p>{warning}</p>
      <ActionForm action={action} submit={CONFIRM} variant="danger" error={errors.form}>
        <TextField
          label="Current password"
          type="password"
          autoComplete="current-password"
          required
          error={errors.currentPassword}
          {...password}
        />
      </ActionForm>
    </Dialog>
  );
}
