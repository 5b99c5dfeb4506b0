import "./account.css";
import { useState } from "react";
import { Link } from "wouter";
import { client } from "../api/client";
import { placeError } from "../api/placeError";
import { useAction } from "../api/useAction";
import { ActionForm } from "../ui/ActionForm";
import { TextField } from "../ui/Field";
import { Page } from "../ui/Page";
import { useText } from "../ui/useText";
import { useDoors } from "./returnPath";

export default function ForgotPasswordPage() {
  const doors = useDoors();
  const email = useText();
  const [sentTo, setSentTo] = useState<string>();
  const send = useAction(async () => {
    setSentTo(undefined);
    await client.signIns.sendResetMail({ email: email.value });
    setSentTo(email.value);
  });
  const errors = placeError(send.error, ["email"]);
  return (
    <Page title="Forgot your password?" width="narrow">
      <div className="card">
        <ActionForm action={send} submit="Send a link" error={errors.form}>
          <TextField
            label="Email"
            type="email"
            autoComplete="email"
            hint="If you never verified one, ask the site's admin for a new password."
            required
            error={errors.email}
            {...email}
          />
        </ActionForm>
        {sentTo && (
          <p className="account-note" role="alert">
            If an account has verified <bdi>{sentTo}</bdi>, a link is on its way there. It works once, for an hour.
          </p>
        )}
      </div>
      <p className="account-aside">
        Remembered it? <Link href={doors.signIn}>Sign in</Link>
      </p>
    </Page>
  );
}
