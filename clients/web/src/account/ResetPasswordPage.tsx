import "./account.css";
import { Link, useLocation } from "wouter";
import { endSession } from "../activity/signOut";
import { client } from "../api/client";
import { placeError } from "../api/placeError";
import { useAction } from "../api/useAction";
import { ActionForm } from "../ui/ActionForm";
import { TextField } from "../ui/Field";
import { Page } from "../ui/Page";
import { useText } from "../ui/useText";
import { GuestWarning } from "./GuestWarning";
import { useLinkToken } from "./mailLinks";

export default function ResetPasswordPage() {
  const [token, forgetToken] = useLinkToken("/reset-password");
  const [, navigate] = useLocation();
  const password = useText();
  const save = useAction(async () => {
    await endSession(() => client.signIns.recoverAccount({ token, password: password.value }));
    forgetToken();
    navigate("/", { replace: true });
  }, token);
  const errors = placeError(save.error, ["password"]);
  return (
    <Page title="Set a new password" width="narrow">
      <div className="card">
        <GuestWarning />
        <ActionForm action={save} submit="Save and sign in" error={errors.form}>
          <TextField
            label="New password"
            type="password"
            autoComplete="new-password"
            hint="At least 8 characters. Your other devices are signed out."
            required
            error={errors.password}
            {...password}
          />
        </ActionForm>
      </div>
      <p className="account-aside">
        <Link href="/forgot-password">Ask for a new link</Link>
      </p>
    </Page>
  );
}
