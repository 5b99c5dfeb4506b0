import type { Player } from "@turnhall/sdk";
import { type ReactNode, useState } from "react";
import { endSession } from "../activity/signOut";
import { client } from "../api/client";
import { Button, LinkButton } from "../ui/Button";
import { classes } from "../ui/classes";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { ChangeDialog, type Detail } from "./ChangeDialog";
import { DeleteAccountDialog } from "./DeleteAccountDialog";
import { useDoors } from "./returnPath";

export function AccountSettings({ me, onChanged }: { me: Player; onChanged: () => void }) {
  const doors = useDoors();
  const [changing, setChanging] = useState<Detail>();
  const [changed, setChanged] = useState<Detail>();
  const [asking, setAsking] = useState<"sign-out" | "delete">();

  const detail = (name: Detail, title: string, value: string) => (
    <Setting title={title} text={<bdi>{value}</bdi>}>
      <div className="row">
        <span role="status">{changed === name && <span className="badge good">Saved</span>}</span>
        <Button aria-label={`Change ${name}`} onClick={() => setChanging(name)}>
          Change
        </Button>
      </div>
    </Setting>
  );

  return (
    <>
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
          {detail("password", "Password", "Changing it signs out your other devices.")}
          <Setting wordy title="Devices" text="Left yourself signed in somewhere?">
            <Button onClick={() => setAsking("sign-out")}>Sign out everywhere</Button>
          </Setting>
        </>
      )}
      <Setting wordy title="Deletion" text="Erases your name, ratings and chat for good.">
        <Button onClick={() => setAsking("delete")}>Delete account</Button>
      </Setting>

      {changing && (
        <ChangeDialog
          me={me}
          detail={changing}
          onClose={() => setChanging(undefined)}
          onSaved={() => {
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
      {asking === "delete" && <DeleteAccountDialog me={me} onClose={() => setAsking(undefined)} />}
    </>
  );
}

function Setting(props: { title: string; text: ReactNode; wordy?: boolean; children: ReactNode }) {
  return (
    <div className={classes("setting", props.wordy && "wordy")}>
      <div>
        <h3>{props.title}</h3>
        <p className="muted">{props.text}</p>
      </div>
      {props.children}
    </div>
  );
}
