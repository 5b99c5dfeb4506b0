import { Component, type ReactNode } from "react";
import { Button } from "../ui/Button";
import { Page } from "../ui/Page";

/** Keeps the header alive when a page cannot be fetched or drawn. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  override render() {
    if (!this.state.failed) return this.props.children;
    return (
      <Page title="This page could not be shown" width="narrow">
        <p className="muted">
          The connection may have dropped, or the site may have been updated. Your games are safe.
        </p>
        <Button variant="primary" onClick={() => location.reload()}>
          Reload
        </Button>
      </Page>
    );
  }
}
