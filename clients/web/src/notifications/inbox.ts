import type { Notification } from "@turnhall/sdk";
import { client } from "../api/client";
import { shared, useShared } from "../api/listeners";
import { noteName } from "../api/players";

/** What was unread when the player signed in or opened the site, and all that has come since. Oldest first. */
const inbox = shared<Notification[]>([]);
const MOST_KEPT = 200;

export const useInbox = () => useShared(inbox);

/** Only read ones make room. The server limits the unread, and chooses them so that a flood pushes out no other. */
function add(notification: Notification) {
  const all = [...inbox.get(), notification];
  inbox.set(all.filter(({ read }, index) => !read || index >= all.length - MOST_KEPT));
}

function showAsRead(isRead: (sequence: number) => boolean) {
  inbox.set(inbox.get().map((it) => (!it.read && isRead(it.sequence) ? { ...it, read: true } : it)));
}

/** Fills the inbox, and follows what other devices read and rename, until the signal ends it. */
export async function watchInbox(signal: AbortSignal): Promise<void> {
  signal.addEventListener("abort", () => inbox.set([]));
  for await (const { update } of client.accounts.watchNotifications({ includeChanges: true }, { signal })) {
    if (update.case === "notification") add(update.value);
    if (update.case === "unread") showAsRead((sequence) => !update.value.sequences.includes(sequence));
    const myId = client.session.get()?.playerId;
    if (update.case === "player" && myId) noteName(myId, update.value);
  }
}

export async function markRead(notifications: Notification[]): Promise<void> {
  const sequences = notifications.map(({ sequence }) => sequence);
  // To the server, naming none means all.
  if (sequences.length > 0) await client.accounts.markNotificationsRead({ sequences });
  showAsRead((sequence) => sequences.includes(sequence));
}

/** Shows them as read at once. If the server refuses, they are unread again on the next visit. */
export function markReadQuietly(notifications: Notification[]): void {
  const sequences = notifications.map(({ sequence }) => sequence);
  if (sequences.length === 0) return;
  showAsRead((sequence) => sequences.includes(sequence));
  client.accounts.markNotificationsRead({ sequences }, { timeoutMs: Infinity }).catch(() => undefined);
}

/** The page that a notification is about. */
export function subjectPath({ gameId, tournamentId }: Notification): string {
  if (gameId) return `/games/${gameId}`;
  return tournamentId ? `/tournaments/${tournamentId}` : "/";
}
