import { Page } from "../ui/Page";

export default function LeaderboardsPage() {
  return <Page title="Leaderboards" />;
}
