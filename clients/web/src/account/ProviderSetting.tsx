import type { Provider } from "@turnhall/sdk";
import { useState } from "react";
import { client } from "../api/client";
import { placeError } from "../api/placeError";
import { useAction } from "../api/useAction";
import { ActionForm } from "../ui/ActionForm";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { useText } from "../ui/useText";
import { CurrentPassword } from "./CurrentPassword";
import { goToProvider } from "./methods";
import { Setting } from "./Setting";

interface ProviderSettingProps {
  provider: Provider;
  hasPassword: boolean;
  onChanged: () => void;
}

const link = (provider: string, currentPassword = "") =>
  goToProvider({ provider, link: true, currentPassword }, "/settings");

export function ProviderSetting({ provider: { name, linked }, hasPassword, onChanged }: ProviderSettingProps) {
  const [asking, setAsking] = useState(false);
  const change = useAction(async () => {
    if (linked) await client.signIns.unlinkProvider({ provider: name }).then(onChanged);
    else if (hasPassword) setAsking(true);
    else await link(name);
  }, String(hasPassword));
  const verb = linked ? "Unlink" : "Link";
  return (
    <>
      <Setting title={name} text={linked ? "Signs you in to this account." : "Not linked"} error={change.error}>
        <Button aria-label={`${verb} ${name}`} busy={change.busy} onClick={change.run}>
          {verb}
        </Button>
      </Setting>
      {asking && <LinkDialog name={name} onClose={() => setAsking(false)} />}
    </>
  );
}

function LinkDialog({ name, onClose }: { name: string; onClose: () => void }) {
  const password = useText();
  const go = useAction(() => link(name, password.value));
  const errors = placeError(go.error, ["currentPassword"]);
  return (
    <Dialog title={`Link ${name}`} onClose={onClose}>
      <ActionForm action={go} submit={`Continue with ${name}`} error={errors.form}>
        <CurrentPassword error={errors.currentPassword} {...password} />
      </ActionForm>
    </Dialog>
  );
}
