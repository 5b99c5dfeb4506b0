import { Page } from "../ui/Page";

export default function TournamentsPage() {
  return <Page title="Tournaments" />;
}
