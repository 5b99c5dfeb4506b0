import { durationFromMs, type Queue, type Ticket } from "@turnhall/sdk";
import { navigate } from "wouter/use-browser-location";
import { liveGameAt, seatings } from "../activity/myGames";
import { client, required } from "../api/client";
import { hasReason } from "../api/errors";
import { shared } from "../api/listeners";
import { ensureSession } from "../api/session";
import type { GameChoice } from "../catalog/GameFields";
import { type ClockChoice, toClockChoice, toTimeControl } from "../catalog/timeControls";
import { stored } from "../preferences/stored";

export const BOT_AFTER_SECONDS = 30;

export interface Wish extends GameChoice {
  clock: ClockChoice;
  rated: boolean;
  /** Whether a bot may step in when nobody comes. */
  orBot: boolean;
  /** A named queue, whose terms then stand in place of these. */
  queue?: string;
}

export interface Search extends Wish {
  ticketId: string;
}

/** A page that opens this soon after one closed in the same tab is a reload. */
const RELOAD_MS = 30_000;
const STAYED_MS = 10_000;

/** The quick match that this tab waits for, and the one that it gave up when its last page closed. */
export const searches = stored<{ current?: Search; dropped?: Search & { time: number } }>(
  "search",
  {},
  "sessionStorage",
);

/** The slow ticket that this page last made. It is no search: it waits on the server, with or without the page. */
export const lastSlowTicket = shared("");

export function termsOf({ gameType, options, timeControl, rated }: Queue | Ticket) {
  return { gameType, options, rated, clock: toClockChoice(timeControl) };
}

/** The last call to leave the queue. Joining before its answer could give back the ticket that it cancels. */
let leaving: Promise<unknown> | undefined;

export async function startSearch({ gameType, options, clock, rated, orBot, queue }: Wish): Promise<void> {
  const botAfter = orBot ? durationFromMs(BOT_AFTER_SECONDS * 1000) : undefined;
  const terms = queue ? { queue } : { gameType, options, rated, timeControl: toTimeControl(clock) };
  const join = () => client.matchmaking.joinQueue({ ...terms, botAfter });
  await ensureSession();
  await leaving;
  const reply = await join().catch(async (error: unknown) => {
    if (!hasReason(error, "ALREADY_QUEUED")) throw error;
    // The ticket of another tab or device gives way.
    await client.matchmaking.leaveQueue({ ticketId: error.metadata.ticketId });
    return join();
  });
  const ticket = required(reply.ticket);
  // A named queue may have changed since the page read it.
  const asked = queue ? termsOf(ticket) : { gameType, options, clock, rated };
  searches.update({ current: ticket.slow ? undefined : { ...asked, orBot, queue, ticketId: ticket.id } });
  if (ticket.slow) lastSlowTicket.set(ticket.id);
}

/** Goes to the game that a search has found, but never out of another live game. The bar then shows the way. */
export function openMatch(gameId: string): void {
  if (gameId && !liveGameAt(location.pathname)) navigate(`/games/${gameId}`);
}

/** Cancels a ticket, and says whether the pairing came first. */
async function leaveQueue(ticketId: string): Promise<boolean> {
  const reply = client.matchmaking.leaveQueue({ ticketId }, { timeoutMs: Infinity }).catch(() => undefined);
  leaving = reply;
  const gameId = (await reply)?.ticket?.gameId ?? "";
  openMatch(gameId);
  return gameId !== "";
}

export function stopSearch(): void {
  const { current } = searches.get();
  if (!current) return;
  searches.update({ current: undefined });
  void leaveQueue(current.ticketId);
}

/**
 * Stops the search as the page or the session ends. The server would go on pairing the ticket for a while, and the
 * socket is about to go, so the request is one that the browser finishes by itself.
 */
export function dropSearch(): void {
  const { current } = searches.get();
  if (!current) return;
  searches.update({ current: undefined });
  const headers = { authorization: `Bearer ${client.accessToken() ?? ""}` };
  fetch(`/v1/tickets/${current.ticketId}`, { method: "DELETE", headers, keepalive: true }).catch(() => undefined);
}

async function resumeAfterReload() {
  const { dropped } = searches.get();
  if (!dropped) return;
  searches.update({ dropped: undefined });
  if (Date.now() - dropped.time > RELOAD_MS || !client.session.get()) return;
  if (!(await leaveQueue(dropped.ticketId))) await startSearch(dropped);
}

/** Ties the search to the player's being there to play: it ends when they sit down elsewhere, sign out or close the tab. */
export function guardSearch(): void {
  const resume = () => void resumeAfterReload().catch(() => undefined);
  seatings.subscribe(stopSearch);
  client.session.subscribe(() => {
    if (!client.session.get()) searches.update({ current: undefined });
  });
  function onLeaving() {
    const { current } = searches.get();
    if (!current) return;
    dropSearch();
    searches.update({ dropped: { ...current, time: Date.now() } });
    // The page is still here then if the player stopped the next one from loading.
    setTimeout(resume, STAYED_MS);
  }
  // Firefox loses most requests from `pagehide` when a tab closes, and phones do not send `beforeunload`.
  addEventListener("beforeunload", onLeaving);
  addEventListener("pagehide", onLeaving);
  addEventListener("pageshow", resume);
  resume();
}
