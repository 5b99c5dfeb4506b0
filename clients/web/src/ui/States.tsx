import type { ReactNode } from "react";
import { Link } from "wouter";
import { useDoors } from "../account/returnPath";
import { errorSentence, SignInNeeded } from "../api/errors";
import type { PagedList } from "../api/usePagedList";
import type { Query } from "../api/useQuery";
import { Button } from "./Button";

export function Loading({ label = "Loading…" }: { label?: string }) {
  return (
    <div className="state loading" role="status">
      <span className="spinner" />
      {label}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="state">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

/** An error as a sentence, to put beside its cause. Nothing without one. */
export function ErrorText({ error }: { error: unknown }) {
  if (!error) return null;
  return (
    <p className="error-text" role="alert">
      {errorSentence(error)}
      {error instanceof SignInNeeded && <SignInLink />}
    </p>
  );
}

function SignInLink() {
  return (
    <>
      {" "}
      <Link href={useDoors().signIn}>Sign in</Link>
    </>
  );
}

export function ErrorState({ error, retry }: { error: unknown; retry?: () => void }) {
  return (
    <div className="state">
      <ErrorText error={error} />
      {retry && <Button onClick={retry}>Try again</Button>}
    </div>
  );
}

/** A query's or a stream's data, or else its loading or error state. */
export function Loaded<Data>({ query, children }: { query: Query<Data>; children: (data: Data) => ReactNode }) {
  if (query.error) return <ErrorState error={query.error} retry={query.reload} />;
  return query.data === undefined ? <Loading /> : children(query.data);
}

interface PagedProps<Item> {
  list: PagedList<Item>;
  empty: ReactNode;
  children: (items: Item[]) => ReactNode;
}

/** A paged list in each of its states, with a button for the next page. */
export function Paged<Item>({ list, empty, children }: PagedProps<Item>) {
  return (
    <Loaded query={list}>
      {(items) => (
        <>
          {items.length > 0 ? children(items) : empty}
          {list.more && (
            <div className="state compact">
              <Button busy={list.more.busy} onClick={list.more.run}>
                Show more
              </Button>
              <ErrorText error={list.more.error} />
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}
