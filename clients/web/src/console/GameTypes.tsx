import type { GameTypeVersion } from "@turnhall/sdk/admin";
import { Time } from "../ui/Time";
import { Act } from "./Act";
import { useList } from "./data";
import { Filters, useFilter } from "./Filters";
import { Listing } from "./Listing";
import { ConsolePage } from "./parts";
import { staff } from "./staff";

export function GameTypesPage() {
  const name = useFilter()("name");
  return (
    <ConsolePage title="Game types">
      <p className="muted">
        The games written in JavaScript. Publish one with <code>turnhall game publish PATH</code>.
      </p>
      <Filters filters={{ name: { label: "Name" } }} />
      <Listing
        title="Versions"
        rows={useList(staff.games.listGameTypeVersions, "versions", { name })}
        empty="No published scripts"
        keyOf={({ name, rulesVersion }) => `${name} ${rulesVersion}`}
        columns={{
          Name: ({ name }) => <strong>{name}</strong>,
          Version: ({ rulesVersion }) => rulesVersion,
          State: ({ active, retired }) =>
            active &&
            (retired ? <span className="badge bad">Retired</span> : <span className="badge good">Active</span>),
          Hash: ({ hash }) => <code title={hash}>{hash.slice(0, 8)}</code>,
          Published: ({ createTime }) => <Time at={createTime} />,
          Actions: (version) => <Switch version={version} />,
        }}
      />
    </ConsolePage>
  );
}

function Switch({ version: { name, rulesVersion, active, retired } }: { version: GameTypeVersion }) {
  return active && !retired ? (
    <Act label="Retire" title={`Retire ${name}?`} act={() => staff.games.retireGameType({ name })}>
      Nobody can start a new game of it. Its running games and tournaments go on.
    </Act>
  ) : (
    <Act
      mild
      label="Activate"
      title={`Activate version ${rulesVersion} of ${name}?`}
      act={() => staff.games.activateGameType({ name, rulesVersion })}
    >
      New games get this version. Running games keep theirs.
    </Act>
  );
}
