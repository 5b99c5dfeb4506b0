import "./account.css";
import { Link, Redirect } from "wouter";
import { client } from "../api/client";
import { placeError } from "../api/placeError";
import { useMe } from "../api/session";
import { useAction } from "../api/useAction";
import { ActionForm } from "../ui/ActionForm";
import { TextField } from "../ui/Field";
import { Page } from "../ui/Page";
import { useText } from "../ui/useText";
import { useMethods } from "./methods";
import { ProviderButtons } from "./ProviderButtons";
import { useDoors, useReturnPath } from "./returnPath";
import { sendWelcomeMail } from "./welcomeMail";

export default function RegisterPage() {
  const me = useMe();
  const methods = useMethods().data;
  const doors = useDoors();
  const returnPath = useReturnPath();
  const name = useText();
  const password = useText();
  const email = useText();
  // The SDK sends a guest's token along, which is what keeps their games.
  const register = useAction(async () => {
    await client.accounts.register({ name: name.value, password: password.value, email: email.value });
    if (email.value) await sendWelcomeMail(email.value);
  });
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
            {...name}
          />
          <TextField
            label="Password"
            type="password"
            autoComplete="new-password"
            hint="At least 8 characters."
            required
            error={errors.password}
            {...password}
          />
          <TextField
            label="Email (optional)"
            type="email"
            autoComplete="email"
            hint={
              methods?.mail
                ? "For signing in, and for a forgotten password. You get a link to verify it. Nobody else sees it."
                : "Only another way to sign in. Nobody else sees it, and no mail is sent."
            }
            error={errors.email}
            {...email}
          />
        </ActionForm>
        <ProviderButtons providers={methods?.providers} />
      </div>
      <p className="account-aside">
        Have an account? <Link href={doors.signIn}>Sign in</Link>
      </p>
    </Page>
  );
}
