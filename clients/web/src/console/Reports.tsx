import { Link } from "wouter";
import { capitalize } from "../catalog/words";
import { Time } from "../ui/Time";
import { useList } from "./data";
import { Filters, useFilter } from "./Filters";
import { Listing } from "./Listing";
import { ConsolePage, pathOf, Who } from "./parts";
import { staff } from "./staff";

export function ReportsPage() {
  const show = useFilter()("show");
  return (
    <ConsolePage title="Reports">
      <Filters filters={{ show: { label: "Show", options: { "": "Open", resolved: "Resolved", all: "All" } } }} />
      <Reports title="Newest first" open={show === "all" ? undefined : show !== "resolved"} />
    </ConsolePage>
  );
}

export function Reports({ title, ...request }: { title: string; open?: boolean; playerId?: string }) {
  return (
    <Listing
      title={title}
      rows={useList(staff.moderation.listReports, "reports", request)}
      empty={request.open ? "No open reports" : "No reports"}
      keyOf={({ id }) => id}
      columns={{
        Report: ({ id, reason }) => <Link href={pathOf("reports", id)}>{capitalize(reason)}</Link>,
        About: ({ playerId, playerName }) => <Who id={playerId} name={playerName} />,
        From: ({ reporterId }) => <Who id={reporterId} />,
        Text: ({ text }) => text && <bdi className="excerpt">{text}</bdi>,
        When: ({ createTime }) => <Time at={createTime} />,
        State: ({ resolveTime }) => <ReportBadge isOpen={!resolveTime} />,
      }}
    />
  );
}

export function ReportBadge({ isOpen }: { isOpen: boolean }) {
  return isOpen ? <span className="badge warning">Open</span> : <span className="badge">Resolved</span>;
}
