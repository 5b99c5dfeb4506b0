import type { Player } from "@turnhall/sdk";
import { signOut } from "../activity/signOut";
import { client } from "../api/client";
import { hasReason } from "../api/errors";
import { useMe, useMyId } from "../api/session";
import { useQuery } from "../api/useQuery";
import { Button, LinkButton } from "../ui/Button";
import { Page } from "../ui/Page";
import { ErrorText, Loaded, Loading } from "../ui/States";
import { useLinkToken } from "./mailLinks";
import { useDoors } from "./returnPath";

export default function VerifyEmailPage() {
  const [myId, me] = [useMyId(), useMe()];
  const doors = useDoors();
  return (
    <Page title="Verify your email" width="narrow">
      <div className="card">
        {me && !me.guest ? (
          <Verification me={me} />
        ) : myId && !me ? (
          <Loading />
        ) : (
          <>
            <p>The link works only for the account that asked for it. Sign in to go on.</p>
            <LinkButton href={doors.signIn} variant="primary">
              Sign in
            </LinkButton>
          </>
        )}
      </div>
    </Page>
  );
}

function Verification({ me }: { me: Player }) {
  const [token] = useLinkToken("/verify-email");
  const verify = useQuery(`${me.id} ${token}`, (signal) => client.signIns.verifyEmail({ token }, { signal }));
  if (hasReason(verify.error, "INVALID_LINK")) {
    return (
      <>
        <ErrorText error="This link has been used, has expired, or is for another account." />
        <p>
          You are signed in as <bdi>{me.name}</bdi>. Your settings show whether your email is verified, and can send a
          new link.
        </p>
        <div className="row">
          <LinkButton href="/settings" variant="primary">
            Settings
          </LinkButton>
          <Button onClick={() => void signOut()}>Use another account</Button>
        </div>
      </>
    );
  }
  return (
    <Loaded query={verify}>
      {({ player }) => (
        <>
          <p role="status">
            <bdi>{player?.email}</bdi> is verified. If you forget your password, a link can be sent there.
          </p>
          <LinkButton href="/" variant="primary">
            Find a game
          </LinkButton>
        </>
      )}
    </Loaded>
  );
}
