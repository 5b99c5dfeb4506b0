import { Page } from "../ui/Page";

export default function TournamentPage() {
  return <Page title="Tournament" />;
}
