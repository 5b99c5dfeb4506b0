import { useState } from "react";
import { Redirect, useParams } from "wouter";
import { client } from "../api/client";
import { useQuery } from "../api/useQuery";
import { LinkButton } from "../ui/Button";
import { Page } from "../ui/Page";
import { ErrorText, Loading } from "../ui/States";
import { begun } from "./methods";
import { useDoors } from "./returnPath";

/** Where a provider sends the browser back to. */
export default function ProviderReturnPage() {
  const { provider = "" } = useParams();
  const [reply] = useState(() => new URLSearchParams(location.search));
  const [{ verifier, next }] = useState(begun.get);
  const doors = useDoors(next);
  const finish = useQuery(provider, async (signal) => {
    history.replaceState(null, "", location.pathname);
    // Anyone can write this address, so none of it is shown.
    if (reply.has("error")) throw new Error("The provider did not sign you in.");
    const [code, state] = [reply.get("code") ?? "", reply.get("state") ?? ""];
    await client.signIns.finishProviderSignIn({ provider, code, state, verifier }, { signal });
    begun.update({ verifier: "", next: "/" });
    return true;
  });

  if (finish.data) return <Redirect href={next} replace />;
  if (!finish.error) return <Loading label="Signing you in…" />;
  return (
    <Page title="That sign-in did not work" width="narrow">
      <ErrorText error={finish.error} />
      {/* One who has an account is passed on to where they came from. */}
      <LinkButton href={doors.signIn} variant="primary">
        Go back
      </LinkButton>
    </Page>
  );
}
