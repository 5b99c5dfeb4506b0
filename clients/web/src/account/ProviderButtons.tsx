import type { Provider } from "@turnhall/sdk";
import { useMe, useMyId } from "../api/session";
import { useAction } from "../api/useAction";
import { Button } from "../ui/Button";
import { ErrorText } from "../ui/States";
import { goToProvider } from "./methods";
import { useReturnPath } from "./returnPath";

/** A button for each provider. A guest links it, and so keeps their games. */
export function ProviderButtons({ providers = [] }: { providers: Provider[] | undefined }) {
  const [myId, me] = [useMyId(), useMe()];
  const returnPath = useReturnPath();
  const go = useAction((provider: string) => goToProvider({ provider, link: me?.guest === true }, returnPath));
  if (providers.length === 0 || (myId && !me)) return null;
  return (
    <div className="providers">
      {providers.map(({ name }) => (
        <Button key={name} busy={go.busy} onClick={() => go.run(name)}>
          Continue with {name}
        </Button>
      ))}
      {me && <p className="muted small">You keep your games, unless that sign-in has an account here already.</p>}
      <ErrorText error={go.error} />
    </div>
  );
}
