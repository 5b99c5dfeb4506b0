import { type Player, timestampDate } from "@turnhall/sdk";
import { useState } from "react";
import { endSession } from "../activity/signOut";
import { client } from "../api/client";
import { sanctionSentence } from "../api/sanctions";
import { useAction } from "../api/useAction";
import { Button, LinkButton } from "../ui/Button";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { ChangeDialog, type Detail } from "./ChangeDialog";
import { DeleteAccountDialog } from "./DeleteAccountDialog";
import { downloadData } from "./downloadData";
import type { Methods } from "./methods";
import { ProviderSetting } from "./ProviderSetting";
import { useDoors } from "./returnPath";
import { Setting } from "./Setting";

export function AccountSettings({ me, methods, onChanged }: { me: Player; methods: Methods; onChanged: () => void }) {
  const { mail, providers, hasPassword } = methods;
  const doors = useDoors();
  const [changing, setChanging] = useState<Detail>();
  const [changed, setChanged] = useState<Detail>();
  const [asking, setAsking] = useState<"sign-out" | "delete">();

  const [mailedTo, setMailedTo] = useState<string>();
  const sendMail = useAction(async (email: string) => {
    setMailedTo(undefined);
    await client.signIns.sendVerificationMail({});
    setMailedTo(email);
  });
  const download = useAction(downloadData);

  const detail = (name: Detail, title: string, value: string, verb = "Change") => (
    <Setting title={title} text={<bdi>{value}</bdi>}>
      <div className="row">
        <span role="status">{changed === name && <span className="badge good">Saved</span>}</span>
        <Button aria-label={`${verb} ${name}`} onClick={() => setChanging(name)}>
          {verb}
        </Button>
      </div>
    </Setting>
  );

  return (
    <>
      {me.mute && (
        <Setting
          title="No chat or change of name"
          text={sanctionSentence("muted", me.mute.reason, me.mute.endTime && timestampDate(me.mute.endTime))}
        />
      )}
      {detail("name", "Name", me.name)}
      {me.guest ? (
        <Setting wordy title="You are a guest" text="Only this browser can reach your games and ratings.">
          <LinkButton href={doors.register} variant="primary">
            Create an account
          </LinkButton>
        </Setting>
      ) : (
        <>
          {detail("email", "Email", me.email || "None")}
          {mail && me.email && me.emailVerified && (
            <Setting title="Email verified" text="If you forget your password, a link can be sent there." />
          )}
          {mail && me.email && !me.emailVerified && (
            <Setting
              wordy
              title="Email not verified"
              error={sendMail.error}
              text={
                <span role="status">
                  {mailedTo === me.email
                    ? "A link is on its way. Open it within an hour."
                    : "Until it is, it cannot get you a new password."}
                </span>
              }
            >
              <Button busy={sendMail.busy} onClick={() => sendMail.run(me.email)}>
                Send a new link
              </Button>
            </Setting>
          )}
          {hasPassword
            ? detail("password", "Password", "Changing it signs out your other devices.")
            : detail("password", "Password", "None", "Set")}
          {providers.map((provider) => (
            <ProviderSetting key={provider.name} {...{ provider, hasPassword, onChanged }} />
          ))}
          <Setting wordy title="Devices" text="Left yourself signed in somewhere?">
            <Button onClick={() => setAsking("sign-out")}>Sign out everywhere</Button>
          </Setting>
        </>
      )}
      <Setting
        wordy
        title="Your data"
        text="Your account, games, ratings and chat, as one JSON file."
        error={download.error}
      >
        <Button icon="download" busy={download.busy} onClick={download.run}>
          Download my data
        </Button>
      </Setting>
      <Setting wordy title="Deletion" text="Erases your name, ratings and chat for good.">
        <Button onClick={() => setAsking("delete")}>Delete account</Button>
      </Setting>

      {changing && (
        <ChangeDialog
          me={me}
          detail={changing}
          hasPassword={hasPassword}
          onClose={() => setChanging(undefined)}
          onSaved={({ email, emailVerified }) => {
            if (changing === "email" && mail && email && !emailVerified) sendMail.run(email);
            setChanged(changing);
            setChanging(undefined);
            onChanged();
          }}
        />
      )}
      {asking === "sign-out" && (
        <ConfirmDialog
          title="Sign out everywhere?"
          confirm="Sign out everywhere"
          act={() => endSession(() => client.accounts.logout({ allDevices: true }))}
          onClose={() => setAsking(undefined)}
        >
          Every device is signed out, this one too.
        </ConfirmDialog>
      )}
      {asking === "delete" && (
        <DeleteAccountDialog me={me} hasPassword={hasPassword} onClose={() => setAsking(undefined)} />
      )}
    </>
  );
}
