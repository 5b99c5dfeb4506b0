import { TurnhallError } from "@turnhall/sdk";
import type { ReactNode } from "react";
import type { Query } from "../api/useQuery";
import { Page } from "./Page";
import { ErrorState, Loading } from "./States";

/** For each reason that no retry can mend, what to tell the visitor. */
export type DeadEnds = Partial<Record<string, { title: string; advice: string }>>;

interface UnavailableProps {
  query: Query<unknown>;
  /** The heading over any other error. */
  title: string;
  deadEnds: DeadEnds;
  /** A link to somewhere better. */
  children: ReactNode;
}

/** Stands in for a page whose subject is still loading, or could not be read. */
export function Unavailable({ query: { error, reload }, title, deadEnds, children }: UnavailableProps) {
  if (!error) return <Loading />;
  const deadEnd = error instanceof TurnhallError ? deadEnds[error.reason] : undefined;
  return (
    <Page title={deadEnd?.title ?? title} width="narrow">
      {deadEnd ? <p className="muted">{deadEnd.advice}</p> : <ErrorState error={error} retry={reload} />}
      {children}
    </Page>
  );
}
