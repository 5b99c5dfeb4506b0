import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import type { Query } from "../api/useQuery";
import { PlayerName } from "../listing/PlayerName";
import { Button } from "../ui/Button";
import { TextField } from "../ui/Field";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/States";
import { useText } from "../ui/useText";
import { refresh } from "./data";

type Kind = "reports" | "players" | "games" | "tournaments" | "webhooks";

export const pathOf = (kind: Kind, id: string) => `/console/${kind}/${encodeURIComponent(id)}`;

export function ConsolePage({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Page title={title} actions={<Button onClick={refresh}>Refresh</Button>}>
      {children}
    </Page>
  );
}

interface SubjectProps<Data> {
  query: Query<Data>;
  /** What it is, until it has a title of its own. */
  noun: string;
  title?: (data: Data) => string | undefined;
  children: (data: Data) => ReactNode;
}

/** The page of one thing. */
export function Subject<Data>({ query, noun, title, children }: SubjectProps<Data>) {
  return (
    <ConsolePage title={(query.data === undefined ? undefined : title?.(query.data)) ?? noun}>
      <Loaded query={query}>{children}</Loaded>
    </ConsolePage>
  );
}

/** Values by their labels, without those that are empty. */
export function Facts({ of }: { of: Record<string, ReactNode> }) {
  return (
    <dl className="console-facts">
      {Object.entries(of).map(
        ([label, value]) =>
          Boolean(value) && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** A link to a player's page in the console. */
export function Who({ id, name }: { id: string; name?: string }) {
  if (id === "admin") return <span className="muted">The admin key</span>;
  if (!id) return null;
  return (
    <Link href={pathOf("players", id)}>
      <PlayerName playerId={id} name={name} plain />
    </Link>
  );
}

/** Ids begin with their time, so it is the end that tells them apart. */
export function IdLink({ kind, id }: { kind: Kind; id: string }) {
  if (!id) return null;
  return (
    <Link href={pathOf(kind, id)} title={id}>
      <code>…{id.slice(-8)}</code>
    </Link>
  );
}

export function OpenById({ kind, label }: { kind: Kind; label: string }) {
  const [, navigate] = useLocation();
  const id = useText();
  return (
    <form
      className="filters"
      onSubmit={(event) => {
        event.preventDefault();
        navigate(pathOf(kind, id.value.trim()));
      }}
    >
      <TextField label={label} required autoComplete="off" {...id} />
      <Button type="submit">Open</Button>
    </form>
  );
}
