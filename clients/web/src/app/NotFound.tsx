import { LinkButton } from "../ui/Button";
import { Page } from "../ui/Page";

export function NotFound() {
  return (
    <Page title="Page not found" width="narrow">
      <p className="muted">There is nothing at this address. The link may be mistyped.</p>
      <LinkButton href="/" variant="primary">
        Find a game
      </LinkButton>
    </Page>
  );
}
