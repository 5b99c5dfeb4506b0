import "./account.css";
import { useState } from "react";
import { Link, Redirect } from "wouter";
import { client } from "../api/client";
import { placeError } from "../api/placeError";
import { useMe } from "../api/session";
import { useAction } from "../api/useAction";
import { ActionForm } from "../ui/ActionForm";
import { TextField } from "../ui/Field";
import { Page } from "../ui/Page";
import { useDoors, useReturnPath } from "./returnPath";

export default function RegisterPage() {
  const me = useMe();
  const doors = useDoors();
  const returnPath = useReturnPath();
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const [email, setEmail] = useState("");
  // The SDK sends a guest's token along, which is what keeps their games.
  const register = useAction(() => client.accounts.register({ name, password, email }));
  const errors = placeError(register.error, ["name", "password", "email"]);

  if (me && !me.guest) return <Redirect href={returnPath} replace />;
  return (
    <Page title="Create an account" width="narrow">
      <div className="card">
        {me && (
          <p className="account-note">
            You keep the games and ratings of <bdi>{me.name}</bdi>.
          </p>
        )}
        <ActionForm action={register} submit="Create account" error={errors.form}>
          <TextField
            label="Name"
            autoComplete="username"
            autoCapitalize="none"
            hint="What other players see. Up to 32 characters, in any script."
            required
            error={errors.name}
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
          <TextField
            label="Password"
            type="password"
            autoComplete="new-password"
            hint="At least 8 characters."
            required
            error={errors.password}
            value={password}
            onChange={({ target }) => setPassword(target.value)}
          />
          <TextField
            label="Email (optional)"
            type="email"
            autoComplete="email"
            hint="Only another way to sign in. Nobody else sees it, and no mail is sent."
            error={errors.email}
            value={email}
            onChange={({ target }) => setEmail(target.value)}
          />
        </ActionForm>
      </div>
      <p className="account-aside">
        Have an account? <Link href={doors.signIn}>Sign in</Link>
      </p>
    </Page>
  );
}
