import { type Game, GameState } from "@turnhall/sdk";
import { client } from "../api/client";
import { createListeners, shared, useShared } from "../api/listeners";
import { isStudyBoard, roleIn } from "../game/roles";
import { isLive } from "./urgency";

const POLL_MS = 10_000;
/** Two lists, so that no number of invitations can crowd out a running game. */
const LISTS = [[GameState.ACTIVE, GameState.PAUSED], [GameState.WAITING]];

/** The player's unfinished games and invitations, without their study boards. */
export const myGames = shared<Game[]>([]);
export const useMyGames = () => useShared(myGames);

/** Fires when the player takes a seat in a live game, and again when that game starts, in any tab or on any device. */
export const seatings = createListeners();

/** `notedAt` counts notes, and tells whether a list was asked for before or after one. */
const known = new Map<string, { game: Game; notedAt: number }>();
let notes = 0;
let knownSeatings: string[] | undefined;
const staleness = createListeners();
const otherTabs = new BroadcastChannel("turnhall.my-games");
otherTabs.onmessage = staleness.notify;

/** Lists the games again, after something that may have changed them. */
export const refreshMyGames = staleness.notify;

/** Takes a game as a reply or a stream has just given it, which is sooner than a list would. */
export function noteGame(game: Game): void {
  const myId = client.session.get()?.playerId;
  const old = known.get(game.id)?.game;
  if (!old && (game.result || isStudyBoard(game) || !game.seats.some(({ playerId }) => playerId === myId))) return;
  known.set(game.id, { game, notedAt: ++notes });
  publish();
  if (old?.state !== game.state) otherTabs.postMessage(null);
}

function publish() {
  const myId = client.session.get()?.playerId;
  const isMine = (game: Game) =>
    game.state === GameState.WAITING
      ? game.seats.some(({ playerId }) => playerId === myId)
      : roleIn(game, myId).isPlaying;
  const games = Array.from(known.values(), ({ game }) => game).filter(isMine);
  myGames.set(games);
  if (knownSeatings) compareSeatings();
}

function compareSeatings() {
  const myId = client.session.get()?.playerId;
  const before = knownSeatings;
  knownSeatings = myGames
    .get()
    .filter((game) => isLive(game) && roleIn(game, myId).seats.length > 0)
    .map(({ id, state }) => `${id} ${state === GameState.WAITING ? "waiting" : "begun"}`);
  if (before && knownSeatings.some((it) => !before.includes(it))) seatings.notify();
}

async function list(signal: AbortSignal) {
  const askedAt = notes;
  const request = { playerId: "me", study: false, summary: true, pageSize: 100 };
  const replies = await Promise.all(
    LISTS.map((states) => client.games.listGames({ ...request, states }, { signal, timeoutMs: Infinity })),
  );
  signal.throwIfAborted();
  const listed = new Map(replies.toReversed().flatMap(({ games }) => games.map((game) => [game.id, game] as const)));
  for (const [id, { notedAt }] of known) if (notedAt <= askedAt && !listed.has(id)) known.delete(id);
  for (const [id, game] of listed) {
    if ((known.get(id)?.notedAt ?? 0) <= askedAt) known.set(id, { game, notedAt: 0 });
  }
  publish();
  compareSeatings();
}

/**
 * Keeps `myGames` up to date until the signal ends it. Notifications and streams bring what is urgent. The poll is for
 * what they leave out, such as a game that the player began on another device.
 */
export async function watchMyGames(signal: AbortSignal): Promise<void> {
  let wake: () => void = () => undefined;
  const wakeIfVisible = () => {
    if (!document.hidden) wake();
  };
  const poll = setInterval(wakeIfVisible, POLL_MS);
  const stops = [staleness, client.connection].map(({ subscribe }) => subscribe(() => wake()));
  document.addEventListener("visibilitychange", wakeIfVisible, { signal });
  signal.addEventListener("abort", () => {
    clearInterval(poll);
    for (const stop of stops) stop();
    known.clear();
    knownSeatings = undefined;
    publish();
    wake();
  });

  while (!signal.aborted) {
    const stale = new Promise<void>((resolve) => (wake = resolve));
    // If a list is refused, the last one stands until the next.
    await list(signal).catch(() => undefined);
    await stale;
  }
}

/** The game on this page, if the player sits in it and it does not wait for them. */
export function liveGameAt(path: string): Game | undefined {
  const myId = client.session.get()?.playerId;
  return myGames.get().find((it) => path === `/games/${it.id}` && isLive(it) && roleIn(it, myId).seats.length > 0);
}
