import "./account.css";
import { useState } from "react";
import { Link, Redirect, useLocation } from "wouter";
import { client } from "../api/client";
import { useMe } from "../api/session";
import { useAction } from "../api/useAction";
import { ActionForm } from "../ui/ActionForm";
import { TextField } from "../ui/Field";
import { Page } from "../ui/Page";
import { useDoors, useReturnPath } from "./returnPath";

export default function SignInPage() {
  const me = useMe();
  const doors = useDoors();
  const returnPath = useReturnPath();
  const [, navigate] = useLocation();
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const signIn = useAction(async () => {
    await client.accounts.login({ name: name.trim(), password });
    navigate(returnPath, { replace: true });
  });

  if (me && !me.guest) return <Redirect href={returnPath} replace />;
  return (
    <Page title="Sign in" width="narrow">
      <div className="card">
        {me && (
          <p className="account-note">
            You are playing as <bdi>{me.name}</bdi>, whose games stay behind when you sign in. To keep them, create an
            account instead.
          </p>
        )}
        <ActionForm action={signIn} submit="Sign in" error={signIn.error}>
          <TextField
            label="Name or email"
            autoComplete="username"
            autoCapitalize="none"
            required
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
          <TextField
            label="Password"
            type="password"
            autoComplete="current-password"
            hint="Forgotten it? Whoever runs this site can reset it."
            required
            value={password}
            onChange={({ target }) => setPassword(target.value)}
          />
        </ActionForm>
      </div>
      <p className="account-aside">
        New here? <Link href={doors.register}>Create an account</Link>
      </p>
    </Page>
  );
}
