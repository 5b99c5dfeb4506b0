import { Page } from "../ui/Page";

export default function GamePage() {
  return <Page title="Game" />;
}
