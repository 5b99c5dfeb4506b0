import type { AuditEntry } from "@turnhall/sdk/admin";
import { capitalize, lengthLabel } from "../catalog/words";
import { Time } from "../ui/Time";
import { useLateReload, useList } from "./data";
import { Filters, useFilter } from "./Filters";
import { Listing } from "./Listing";
import { ConsolePage, IdLink, Who } from "./parts";
import { staff } from "./staff";

const FILTERS = {
  by: { label: "By", options: { "": "Staff", key: "The admin key", all: "Both" } },
  actorId: { label: "Staff member’s id" },
  playerId: { label: "Player id" },
  gameId: { label: "Game id" },
};

export function AuditPage() {
  const filter = useFilter();
  return (
    <ConsolePage title="Audit log">
      <Filters filters={FILTERS} />
      <Audit
        title="Newest first"
        staffOnly={!filter("by")}
        actorId={filter("by") === "key" ? "admin" : filter("actorId")}
        playerId={filter("playerId")}
        gameId={filter("gameId")}
      />
    </ConsolePage>
  );
}

interface AuditProps extends Partial<Pick<AuditEntry, "actorId" | "playerId" | "gameId">> {
  title: string;
  staffOnly?: boolean;
  pageSize?: number;
}

/** `BanPlayer` and `webhookId` as words. */
const inWords = (name: string) => capitalize(name.replace(/(?<=.)[A-Z]/g, " $&").toLowerCase());

/** An entry is listed up to about a second after its action. */
const ENTRY_DELAY_MS = 2000;

export function Audit({ title, ...request }: AuditProps) {
  const entries = useList(staff.moderation.listAuditEntries, "entries", request);
  useLateReload(entries.reload, ENTRY_DELAY_MS);
  return (
    <Listing
      title={title}
      rows={entries}
      empty="No entries"
      keyOf={({ id }) => id}
      columns={{
        When: ({ time }) => <Time at={time} />,
        By: ({ actorId, actorName }) => <Who id={actorId} name={actorName} />,
        Action: ({ action, details }) => <span title={details.fields}>{inWords(action)}</span>,
        Player: ({ playerId }) => <Who id={playerId} />,
        Details: ({ gameId, details }) =>
          Object.entries({ gameId, ...details })
            .filter(([name, value]) => value && name !== "fields")
            .sort(([a], [b]) => a.localeCompare(b))
            .map(([name, value]) => <Detail key={name} name={name} value={value} />),
        Outcome: ({ outcome }) => <Outcome outcome={outcome} />,
      }}
    />
  );
}

const LINKED: Partial<Record<string, "games" | "reports" | "tournaments">> = {
  gameId: "games",
  reportId: "reports",
  tournamentId: "tournaments",
};

function Detail({ name, value }: { name: string; value: string }) {
  const kind = LINKED[name];
  const text = name === "duration" ? lengthLabel(parseFloat(value)) : value;
  return (
    <p className="small">
      <span className="muted">{inWords(name.replace(/Id$/, ""))}: </span>
      {kind ? <IdLink kind={kind} id={value} /> : <bdi>{text}</bdi>}
    </p>
  );
}

function Outcome({ outcome }: { outcome: string }) {
  if (outcome === "OK") return <span className="badge good">OK</span>;
  return (
    <>
      {outcome ? <span className="badge bad">Refused</span> : <span className="badge warning">Cut off</span>}
      <p className="muted small" title={outcome}>
        {capitalize(outcome.toLowerCase().replaceAll("_", " ")) || "It may or may not have happened."}
      </p>
    </>
  );
}
