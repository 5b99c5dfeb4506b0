import { Page } from "../ui/Page";

export default function NewTournamentPage() {
  return <Page title="NewTournament" />;
}
