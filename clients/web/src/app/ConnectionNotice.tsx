import { useOnline } from "../api/client";

/** In the header, where it neither covers nor moves a board. */
export function ConnectionNotice() {
  const online = useOnline();
  return (
    <div role="status">
      {!online && (
        <p className="connection-notice">
          <span className="spinner" />
          Connection lost<span className="visually-hidden">. Reconnecting…</span>
        </p>
      )}
    </div>
  );
}
