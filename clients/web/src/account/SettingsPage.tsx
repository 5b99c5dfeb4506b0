import "./account.css";
import { client, required } from "../api/client";
import { useMe, useMyId } from "../api/session";
import { useQuery } from "../api/useQuery";
import { BlockedPlayers } from "../community/BlockedPlayers";
import { LinkButton } from "../ui/Button";
import { Card, Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/States";
import { AccountSettings } from "./AccountSettings";
import { PreferenceSettings } from "./PreferenceSettings";
import { useDoors } from "./returnPath";

export default function SettingsPage() {
  const myId = useMyId();
  // Another device may change it.
  const name = useMe()?.name;
  const doors = useDoors();
  const account = useQuery(myId, (signal) =>
    Promise.all([
      client.accounts.getPlayer({ playerId: "me" }, { signal }),
      client.signIns.getSignInMethods({}, { signal }),
    ]),
  );
  return (
    <Page title="Settings" width="medium">
      <PreferenceSettings />
      <Card title="Account" flush>
        {myId ? (
          <Loaded query={account}>
            {([{ player }, methods]) => (
              <AccountSettings
                me={{ ...required(player), ...(name && { name }) }}
                methods={methods}
                onChanged={account.reload}
              />
            )}
          </Loaded>
        ) : (
          <Empty title="You are not signed in">
            An account keeps your name, games and ratings on every device.
            <div className="row">
              <LinkButton href={doors.signIn}>Sign in</LinkButton>
              <LinkButton href={doors.register} variant="primary">
                Create an account
              </LinkButton>
            </div>
          </Empty>
        )}
      </Card>
      {myId && <BlockedPlayers />}
    </Page>
  );
}
