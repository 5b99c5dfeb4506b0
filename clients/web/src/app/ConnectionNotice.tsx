import { useOnline } from "../api/client";

export function ConnectionNotice() {
  const online = useOnline();
  return (
    <div role="status">
      {!online && (
        <p className="connection-notice">
          <span className="spinner" />
          Connection lost. Reconnecting…
        </p>
      )}
    </div>
  );
}
