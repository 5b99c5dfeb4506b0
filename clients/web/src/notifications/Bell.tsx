import "./bell.css";
import { Link } from "wouter";
import { useMyId } from "../api/session";
import { Icon } from "../ui/Icon";
import { useNews } from "./news";

/** The header's count of unread notifications. */
export function Bell() {
  const unread = useNews().length;
  if (!useMyId()) return null;
  const label = unread > 0 ? `Notifications, ${unread} unread` : "Notifications";
  return (
    <Link href="/notifications" className="button quiet square bell" aria-label={label} title={label}>
      <Icon name="bell" />
      {unread > 0 && <span className="bell-count">{unread > 99 ? "99+" : unread}</span>}
    </Link>
  );
}
