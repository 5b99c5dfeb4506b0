import "./notifications.css";
import type { Notification } from "@turnhall/sdk";
import { useDoors } from "../account/returnPath";
import { client } from "../api/client";
import { useMyId } from "../api/session";
import { useAction } from "../api/useAction";
import { usePagedList } from "../api/usePagedList";
import { Button, LinkButton } from "../ui/Button";
import { Page } from "../ui/Page";
import { Empty, ErrorText, Paged } from "../ui/States";
import { markRead, useInbox } from "./inbox";
import { NotificationRow } from "./NotificationRow";

export default function NotificationsPage() {
  const myId = useMyId();
  const doors = useDoors();
  const inbox = useInbox();
  const unread = inbox.filter((it) => !it.read);
  const markAll = useAction(() => markRead(unread));
  const list = usePagedList(myId, async (pageToken) => {
    const { notifications, nextPageToken } = await client.accounts.listNotifications({ pageSize: 20, pageToken });
    return { items: notifications, nextPageToken };
  });
  const newestListed = list.data?.[0]?.sequence ?? 0;
  const arrivals = inbox.filter(({ sequence }) => sequence > newestListed).reverse();
  const isUnread = (notification: Notification) => unread.some(({ sequence }) => sequence === notification.sequence);
  // A call to move that has been read or answered is of no more use.
  const shown = list.data && [...arrivals, ...list.data].filter((it) => it.kind !== "your-turn" || isUnread(it));

  const markAllButton = (
    <Button icon="check" busy={markAll.busy || unread.length === 0} onClick={markAll.run}>
      Mark all read
    </Button>
  );
  const empty = <Empty title="Nothing yet">Invitations, results and tournament news will appear here.</Empty>;

  return (
    <Page title="Notifications" width="medium" actions={myId && markAllButton}>
      <ErrorText error={markAll.error} />
      <div className="card flush">
        {myId ? (
          <Paged list={{ ...list, data: shown }} empty={empty}>
            {(notifications) => (
              <ul aria-label="Notifications">
                {notifications.map((it) => (
                  <NotificationRow key={it.sequence} notification={it} isUnread={isUnread(it)} />
                ))}
              </ul>
            )}
          </Paged>
        ) : (
          <Empty title="You are not signed in">
            <LinkButton href={doors.signIn} variant="primary">
              Sign in
            </LinkButton>
          </Empty>
        )}
      </div>
    </Page>
  );
}
