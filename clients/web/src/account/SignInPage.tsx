import "./account.css";
import { Link, Redirect, useLocation } from "wouter";
import { client } from "../api/client";
import { useMe } from "../api/session";
import { useAction } from "../api/useAction";
import { ActionForm } from "../ui/ActionForm";
import { TextField } from "../ui/Field";
import { Page } from "../ui/Page";
import { useText } from "../ui/useText";
import { GuestWarning } from "./GuestWarning";
import { useMethods } from "./methods";
import { ProviderButtons } from "./ProviderButtons";
import { useDoors, useReturnPath } from "./returnPath";

export default function SignInPage() {
  const me = useMe();
  const methods = useMethods().data;
  const doors = useDoors();
  const returnPath = useReturnPath();
  const [, navigate] = useLocation();
  const name = useText();
  const password = useText();
  const signIn = useAction(async () => {
    await client.accounts.login({ name: name.value.trim(), password: password.value });
    navigate(returnPath, { replace: true });
  });

  if (me && !me.guest) return <Redirect href={returnPath} replace />;
  return (
    <Page title="Sign in" width="narrow">
      <div className="card">
        <GuestWarning />
        <ActionForm action={signIn} submit="Sign in" error={signIn.error}>
          <TextField label="Name or email" autoComplete="username" autoCapitalize="none" required {...name} />
          <TextField
            label="Password"
            type="password"
            autoComplete="current-password"
            hint={methods?.mail ? undefined : "Forgotten it? The site's admin can reset it."}
            required
            {...password}
          />
        </ActionForm>
        {methods?.mail && (
          <Link className="account-link small" href={doors.forgot}>
            Forgot your password?
          </Link>
        )}
        <ProviderButtons providers={methods?.providers} />
      </div>
      <p className="account-aside">
        New here? <Link href={doors.register}>Create an account</Link>
      </p>
    </Page>
  );
}
