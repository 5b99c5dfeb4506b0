import type { Game, Notification } from "@turnhall/sdk";
import { useEffect } from "react";
import { useLocation } from "wouter";
import { markReadQuietly, subjectPath, useInbox } from "./inbox";

/** The games whose end this tab has shown. Their notification may come after the player has moved on. */
const seenEndings = new Set<string>();

export function noteShown(game: Game): void {
  if (game.result) seenEndings.add(game.id);
}

/** The end of a room is also told, and better, by what became of its invitation. */
function isKnownEnding({ gameId }: Notification, inbox: Notification[]): boolean {
  return seenEndings.has(gameId) || inbox.some((it) => it.gameId === gameId && it.kind.startsWith("invitation-"));
}

function isRoundOver({ tournamentId, sequence }: Notification, inbox: Notification[]): boolean {
  const kinds = ["tournament-round", "tournament-finished", "tournament-cancelled"];
  return inbox.some((it) => it.tournamentId === tournamentId && it.sequence > sequence && kinds.includes(it.kind));
}

/** Whether it is out of date, or the page at `path` says it already, as a tournament game does for its round's start. */
function isOld(notification: Notification, path: string, inbox: Notification[]): boolean {
  if (notification.kind === "game-over" && isKnownEnding(notification, inbox)) return true;
  if (notification.kind === "tournament-bye" && isRoundOver(notification, inbox)) return true;
  if (path === "/") return false;
  if (subjectPath(notification) === path) return true;
  const isItsGame = (other: Notification) =>
    other.tournamentId === notification.tournamentId &&
    other.sequence > notification.sequence &&
    subjectPath(other) === path;
  return notification.kind === "tournament-round" && inbox.some(isItsGame);
}

/** The unread notifications that are still news, oldest first. */
export function useNews(): Notification[] {
  const [path] = useLocation();
  const inbox = useInbox();
  return inbox.filter((it) => !it.read && !isOld(it, path, inbox));
}

/** Marks the others as read, while the player can see the page. */
export function useMarkSeen(): void {
  const [path] = useLocation();
  const inbox = useInbox();
  useEffect(() => {
    function markSeen() {
      if (!document.hidden) markReadQuietly(inbox.filter((it) => !it.read && isOld(it, path, inbox)));
    }
    // The stream opens with a burst, which one call can answer.
    const timer = setTimeout(markSeen, 50);
    document.addEventListener("visibilitychange", markSeen);
    return () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", markSeen);
    };
  }, [inbox, path]);
}
