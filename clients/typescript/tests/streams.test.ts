import { expect, test } from "vitest";

import { TicketState, type WatchGameResponse } from "../src/index.js";
import { given, practiceBoard, reader, site } from "./kit/index.js";

const { server, guest, visitor } = site("--rate-limits", "off");

const isInLog = ({ update }: WatchGameResponse) => update.case !== "presence";

test("a game and its chat give everything once and in order, through cuts, a restart and a crash", async () => {
  const [{ client }, watcher] = [await guest(), await visitor()];
  // Only a game's players read its chat, so the watcher is the same player on another device.
  const account = { name: "Ada", password: "correct horse" };
  await client.accounts.register(account);
  await watcher.client.accounts.login(account);
  const gameId = await practiceBoard(client);
  const nextUpdate = reader(watcher.client.games.watchGame({ gameId }));
  const nextMessage = reader(watcher.client.games.watchChat({ gameId }));
  expect((await nextUpdate()).update.case).toBe("game");
  const outages = [["a1"], ["b1", "SIGTERM"], ["c1", "SIGKILL"], ["d1"]] as const;
  for (const [index, [move, signal]] of outages.entries()) {
    if (signal) await server.stop(signal).then(() => server.start());
    watcher.proxy.down();
    await client.games.makeMove({ gameId, moveNumber: index + 1, move });
    await client.games.sendChatMessage({ gameId, text: move });
    watcher.proxy.up();
    expect((await nextUpdate(isInLog)).update.value).toMatchObject({ sequence: index + 2, kind: { value: { move } } });
    expect((await nextMessage()).update.value).toHaveProperty("text", move);
  }
});

test("notifications resume from their cursor, and start again for another player", async () => {
  const [host, { client, proxy, id }] = [await guest(), await guest()];
  const invite = async (playerId: string) => {
    const { game } = await host.client.games.createGame({
      gameType: "chess",
      seats: [{ playerId: "me" }, { playerId }],
    });
    return given(game).id;
  };
  const next = reader(client.accounts.watchNotifications({}));
  for (const sequence of [1, 2]) {
    proxy.down();
    const gameId = await invite(id);
    proxy.up();
    expect((await next()).update.value).toMatchObject({ sequence, gameId });
  }
  const { player } = await client.accounts.createGuest({});
  const gameId = await invite(given(player).id);
  expect((await next()).update.value).toMatchObject({ sequence: 1, gameId });
});

test("reads and renames come with the notifications, and leave their cursor where it is", async () => {
  const [host, { client, proxy, id }] = [await guest(), await guest()];
  const invite = () =>
    host.client.games.createGame({ gameType: "chess", seats: [{ playerId: "me" }, { playerId: id }] });
  const next = reader(client.accounts.watchNotifications({ includeChanges: true }));
  const nextNotification = async () => (await next(({ update }) => update.case === "notification")).update.value;
  await invite();
  expect(await nextNotification()).toHaveProperty("sequence", 1);
  await client.accounts.markNotificationsRead({});
  await next(({ update }) => update.case === "unread" && update.value.sequences.length === 0);
  await client.accounts.updatePlayer({ playerId: "me", name: "Renamed" });
  await next(({ update }) => update.case === "player" && update.value.name === "Renamed");
  proxy.down();
  await invite();
  proxy.up();
  expect(await nextNotification()).toHaveProperty("sequence", 2);
});

test("a stream says when it breaks off, and when it goes on", async () => {
  const { client, proxy } = await visitor();
  const changes: boolean[] = [];
  const next = reader(client.games.watchLobby({ gameType: "gomoku" }, { onInterrupted: (it) => changes.push(it) }));
  await next();
  proxy.down();
  const resumed = next();
  await expect.poll(() => changes).toEqual([true]);
  proxy.up();
  await resumed;
  expect(changes).toEqual([true, false]);
});

test("the lobby starts again with a snapshot, and an abort ends it quietly", async () => {
  const { client, proxy } = await visitor();
  const stopping = new AbortController();
  const seen = [];
  for await (const { update } of client.games.watchLobby({ gameType: "gomoku" }, stopping)) {
    if (seen.push(update.case) === 2) stopping.abort();
    proxy.down();
    proxy.up();
  }
  expect(seen).toEqual(["lobby", "lobby"]);
});

test("a ticket's stream ends with the match", async () => {
  const [first, second] = [await guest(), await guest()];
  const { ticket } = await first.client.matchmaking.joinQueue({ gameType: "tic-tac-toe" });
  const states = [];
  for await (const change of first.client.matchmaking.watchTicket({ ticketId: ticket?.id })) {
    if (states.push(change.ticket?.state) === 1) await second.client.matchmaking.joinQueue({ gameType: "tic-tac-toe" });
  }
  expect([states[0], states.at(-1)]).toEqual([TicketState.WAITING, TicketState.MATCHED]);
});

test("a tournament's stream ends with the tournament", async () => {
  const { client } = await guest();
  const { tournament } = await client.tournaments.createTournament({
    name: "Cup",
    gameType: "chess",
    format: "round-robin",
  });
  const ended = [];
  for await (const { update } of client.tournaments.watchTournament({ tournamentId: tournament?.id })) {
    const isOver = update.case === "tournament" && update.value.endTime !== undefined;
    if (ended.push(isOver) === 1) await client.tournaments.cancelTournament({ tournamentId: tournament?.id });
  }
  expect(ended).toEqual([false, true]);
});

test("a refused stream throws, and one that is left frees its place", async () => {
  const { client } = await visitor();
  await expect(reader(client.games.watchGame({ gameId: "none" }))()).rejects.toHaveProperty("reason", "GAME_NOT_FOUND");
  // More than a connection may have open.
  for (let count = 0; count < 300; count++) {
    for await (const { update } of client.games.watchLobby({ gameType: "gomoku" })) {
      expect(update.case).toBe("lobby");
      break;
    }
  }
});
