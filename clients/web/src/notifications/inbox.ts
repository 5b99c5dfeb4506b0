import type { Notification } from "@turnhall/sdk";
import { useSyncExternalStore } from "react";
import { client } from "../api/client";
import { createListeners } from "../api/listeners";

/** What was unread when the player signed in or opened the site, and all that has come since. Oldest first. */
let inbox: Notification[] = [];
const { subscribe, notify } = createListeners();
/** The stream does not say when a notification is read, so tabs tell each other. */
const otherTabs = new BroadcastChannel("turnhall.notifications-read");
const MOST_KEPT = 200;

function publish(next: Notification[]) {
  inbox = next;
  notify();
}

function showAsRead(sequences: number[]) {
  publish(inbox.map((it) => (sequences.includes(it.sequence) ? { ...it, read: true } : it)));
}

otherTabs.onmessage = ({ data }: MessageEvent<number[]>) => showAsRead(data);

/** Fills the inbox until the signal ends it. The SDK resumes the stream through every outage. */
export async function watchInbox(signal: AbortSignal): Promise<void> {
  signal.addEventListener("abort", () => publish([]));
  for await (const { update } of client.accounts.watchNotifications({}, { signal })) {
    if (update.case === "notification") publish([...inbox, update.value].slice(-MOST_KEPT));
  }
}

export async function markRead(notifications: Notification[]): Promise<void> {
  const sequences = notifications.map(({ sequence }) => sequence);
  // To the server, naming none means all.
  if (sequences.length === 0) return;
  await client.accounts.markNotificationsRead({ sequences });
  showAsRead(sequences);
  otherTabs.postMessage(sequences);
}

/** For a mark that nobody asked for. If it fails, the notification stays unread and there is no more to say. */
export function markReadQuietly(notifications: Notification[]): void {
  markRead(notifications).catch(() => undefined);
}

export function useInbox(): Notification[] {
  return useSyncExternalStore(subscribe, () => inbox);
}

/** The page that a notification is about. */
export function subjectPath({ gameId, tournamentId }: Notification): string {
  if (gameId) return `/games/${gameId}`;
  return tournamentId ? `/tournaments/${tournamentId}` : "/";
}

/** A call to move is old news once the same game has brought another, or has ended. */
export function isOvertaken({ kind, gameId, sequence }: Notification, others: Notification[]): boolean {
  const overtakes = (other: Notification) =>
    other.gameId === gameId && other.sequence > sequence && ["your-turn", "game-over"].includes(other.kind);
  return kind === "your-turn" && others.some(overtakes);
}
