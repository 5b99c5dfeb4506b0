import "./bell.css";
import type { Notification } from "@turnhall/sdk";
import { useEffect } from "react";
import { Link, useLocation } from "wouter";
import { useMyId } from "../api/session";
import { useSource } from "../api/useQuery";
import { Icon } from "../ui/Icon";
import { markReadQuietly, subjectPath, useInbox, watchInbox } from "./inbox";
import { Summons } from "./Summons";

/** The header's count of unread notifications, and the calls to those games that cannot wait. */
export function Bell() {
  const myId = useMyId();
  const [path] = useLocation();
  const inbox = useInbox();
  useSource(myId, watchInbox);

  useEffect(() => {
    function markSeen() {
      if (!document.hidden) markReadQuietly(inbox.filter((it) => !it.read && isOnShow(it, path, inbox)));
    }
    // The stream opens with a burst, which one call can answer.
    const timer = setTimeout(markSeen, 50);
    document.addEventListener("visibilitychange", markSeen);
    return () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", markSeen);
    };
  }, [inbox, path]);

  if (!myId) return null;
  const unread = inbox.filter((it) => !it.read && !isOnShow(it, path, inbox));
  const label = unread.length > 0 ? `Notifications, ${unread.length} unread` : "Notifications";
  return (
    <>
      <Link href="/notifications" className="button quiet square bell" aria-label={label} title={label}>
        <Icon name="bell" />
        {unread.length > 0 && <span className="bell-count">{unread.length > 99 ? "99+" : unread.length}</span>}
      </Link>
      <Summons unread={unread} />
    </>
  );
}

/** Whether the page at `path` says it already. A tournament game does so for the start of its round too. */
function isOnShow(notification: Notification, path: string, inbox: Notification[]): boolean {
  if (path === "/") return false;
  if (subjectPath(notification) === path) return true;
  const isItsGame = (other: Notification) =>
    other.tournamentId === notification.tournamentId &&
    other.sequence > notification.sequence &&
    subjectPath(other) === path;
  return notification.kind === "tournament-round" && inbox.some(isItsGame);
}
