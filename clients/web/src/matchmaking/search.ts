import { durationFromMs, TurnhallError } from "@turnhall/sdk";
import { client, required } from "../api/client";
import { ensureSession } from "../api/session";
import { type ClockChoice, toTimeControl } from "../catalog/timeControls";
import { stored } from "../preferences/stored";

export const BOT_AFTER_SECONDS = 30;

export interface Wish {
  gameType: string;
  clock: ClockChoice;
  rated: boolean;
  /** Whether a bot may step in when nobody comes. */
  orBot: boolean;
}

export interface Search extends Wish {
  ticketId: string;
}

/** The quick match that this tab waits for. It outlives a reload, and follows the user from page to page. */
export const searches = stored<{ current?: Search }>("search", {}, "sessionStorage");

export async function startSearch(wish: Wish): Promise<void> {
  const { gameType, rated } = wish;
  const botAfter = wish.orBot ? durationFromMs(BOT_AFTER_SECONDS * 1000) : undefined;
  const join = () =>
    client.matchmaking.joinQueue({ gameType, rated, botAfter, timeControl: toTimeControl(wish.clock) });
  await ensureSession();
  const { ticket } = await join().catch(async (error: unknown) => {
    if (!(error instanceof TurnhallError && error.reason === "ALREADY_QUEUED")) throw error;
    // The ticket of another tab, or of one that was closed, gives way.
    await client.matchmaking.leaveQueue({ ticketId: error.metadata.ticketId });
    return join();
  });
  searches.update({ current: { ...wish, ticketId: required(ticket).id } });
}
