import type { Player } from "@turnhall/sdk";
import { endSession } from "../activity/signOut";
import { client } from "../api/client";
import { placeError } from "../api/placeError";
import { refreshPlayer } from "../api/players";
import { useAction } from "../api/useAction";
import { ActionForm } from "../ui/ActionForm";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { Dialog } from "../ui/Dialog";
import { useText } from "../ui/useText";
import { CurrentPassword } from "./CurrentPassword";

const TITLE = "Delete your account?";
const CONFIRM = "Delete for good";

/** A player confirms with their password, or with a button if they have none. */
export function DeleteAccountDialog({
  me,
  hasPassword,
  onClose,
}: {
  me: Player;
  hasPassword: boolean;
  onClose: () => void;
}) {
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

  if (!hasPassword) {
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
        <CurrentPassword error={errors.currentPassword} {...password} />
      </ActionForm>
    </Dialog>
  );
}
