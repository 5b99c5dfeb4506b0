// The ways in which the site itself could cost a player their game.

import { randomInt } from "node:crypto";
import { expect, expectAccessible, type Page, type Server, test } from "../kit";
import { Game } from "../kit/games";
import { PASSWORD, type Person, register, signIn, submit } from "../kit/people";
import { activity, button, cell, expectOn, gameIdOf, link, moves, place, setUp, status } from "../kit/table";

const CORE = { tag: "@core" };

/** In a cluster the tests share their players' names. */
const someone = (server: Server) => register(server, `Player ${randomInt(1e9)}`);

async function secondsOn(timer: ReturnType<Page["locator"]>): Promise<number> {
  const [minutes = "", seconds = ""] = (await timer.innerText()).split(":");
  return 60 * Number(minutes) + Number(seconds);
}

test(
  "a player who looks at another page keeps their seat, sees their time and finds the way back",
  CORE,
  async ({ page, server }) => {
    const host = await server.guest();
    const game = await Game.open(server, host, { awayTimeout: "3s" });
    await game.joinIn(page);
    await expect(status(page)).toHaveText("X to move");
    await game.move(host, 1, "a1");
    await place(page, "b1");
    await expect(moves(page)).toHaveCount(2);

    await link(page, host.name).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(host.name);
    await expect(activity(page)).toContainText(`Their turn against ${host.name}`);
    await game.move(host, 3, "a2");
    await expect(activity(page)).toContainText(`Your turn against ${host.name}`);
    await expect(page).toHaveTitle(new RegExp(`^Your turn 1\\d:\\d\\d · ${host.name}`));
    // Longer than the seat of a player who had gone would be held.
    await expect.poll(() => secondsOn(activity(page).getByRole("timer")), { intervals: [250] }).toBeLessThan(900 - 4);

    await link(activity(page), "Go to game").click();
    await place(page, "a3");
    await expect(moves(page)).toHaveCount(4);
    await expect(activity(page)).toBeEmpty();
  },
);

test(
  "a host who has left the room, or the end of the game, is called to the next one",
  CORE,
  async ({ page, server }) => {
    const friend = await server.guest();
    await page.goto("/");
    await setUp(page, /^Invite a friend/, ["Tic-tac-toe", "15+10", "X"]);
    const inviteCode = new URL(await page.getByLabel("Invite link").inputValue()).searchParams.get("invite");
    const game = new Game(server, gameIdOf(page));
    await link(page, "Leaderboards").click();
    await game.act(friend, "join", { inviteCode });
    await expect(page).toHaveTitle(/^Your turn /);
    await link(activity(page), "Go to game").click();
    await place(page, "a1");
    await expect(moves(page)).toHaveCount(1);
    await game.move(friend, 2, "b1");
    await game.act(friend, "resign");

    await button(page, "Rematch").click();
    await expect(page.getByText("You proposed a rematch")).toBeVisible();
    await link(page, "Leaderboards").click();
    await game.answerOffer(friend, true);
    await link(activity(page), "Go to game").click();
    await expect(status(page)).toHaveText("X to move");
    expect(gameIdOf(page)).not.toBe(game.id);
  },
);

test(
  "a search survives a double click, and ends when its player joins a room or closes the tab",
  CORE,
  async ({ page, context, server }) => {
    const me = await someone(server);
    async function search(tab: Page): Promise<() => Promise<string>> {
      await tab.getByLabel("Play a bot if nobody comes").uncheck();
      // The second click comes once Cancel has taken the first one's place.
      await button(tab, "15+10 Rapid").click();
      await button(tab, "Cancel").dispatchEvent("click", { detail: 2, bubbles: true });
      await expect(tab.getByText(/Ratings \d+ to/)).toBeVisible();
      const ticketId = await tab.evaluate(
        () => /"ticketId":"(.*?)"/.exec(sessionStorage.getItem("turnhall.search") ?? "")?.[1],
      );
      type Reply = { ticket: { state: string } };
      const state = async () =>
        (await server.call<Reply>(`/tickets/${ticketId ?? ""}`, undefined, me.token)).ticket.state;
      expect(await state()).toBe("TICKET_STATE_WAITING");
      return state;
    }

    await signIn(page, me, "/");
    const tab = await context.newPage();
    await tab.goto("/");
    const closed = await search(tab);
    await tab.close({ runBeforeUnload: true });
    await expect.poll(closed).toBe("TICKET_STATE_CANCELLED");

    const host = await server.guest();
    const room = await Game.open(server, host);
    const abandoned = await search(page);
    await button(page.getByRole("listitem").filter({ hasText: host.name }), "Join").dblclick();
    await expect(status(page)).toHaveText("X to move");
    await expect.poll(abandoned).toBe("TICKET_STATE_CANCELLED");
    await expect(activity(page)).toBeEmpty();
    await expect(page).toHaveURL(room.path);
  },
);

test("Abort, pressed as the last first move arrives, loses nothing", CORE, async ({ page, server, network }) => {
  const host = await server.guest();
  const game = await Game.open(server, host, { rated: true, seats: [{}, { playerId: "me" }] });
  await game.joinIn(page);
  await place(page, "a1");
  await expect(moves(page)).toHaveCount(1);

  network.holdReplies();
  await game.move(host, 2, "b1");
  await button(page, "Abort").click();
  network.mend();
  await expect(page.getByRole("alert")).toHaveText("Everyone has moved, so it is too late to abort. The game goes on.");
  await place(page, "a2");
  await expect(moves(page)).toHaveCount(3);
  await expect(page.getByRole("alert")).toBeHidden();
});

test("a promotion asks for its piece, both before the turn and as it begins", CORE, async ({ page, server }) => {
  const host = await server.guest();
  const startPosition = "8/PP6/8/7k/8/8/8/K7 b - - 0 1";
  const game = await Game.open(server, host, { gameType: "chess", startPosition, seats: [{}, { playerId: "me" }] });
  const reads: string[] = [];
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => reads.push(String(payload))));
  await game.joinIn(page);

  for (const square of ["a7", "a8"]) await cell(page, square).click();
  await button(page, "Rook").click();
  await expectOn(page, "a8", "empty.*premove");
  await game.move(host, 1, "Kh4");
  await expect(moves(page)).toHaveText(["Kh4", "a8=R"]);

  for (const square of ["b7", "b8"]) await cell(page, square).click();
  await game.move(host, 3, "Kh5");
  await expect(page.locator(".status")).toHaveText("Your turn");
  await button(page, "Knight").click();
  await expect(moves(page).last()).toHaveText("b8=N");
  expect(reads.filter((frame) => frame.includes("GameService/GetGame"))).toEqual([]);
});

test.describe("with the network cut", () => {
  test.use({ outage: true });

  async function beginGame(page: Page, server: Server): Promise<[Game, Person]> {
    const host = await server.guest();
    const game = await Game.open(server, host);
    await game.joinIn(page);
    await expect(status(page)).toHaveText("X to move");
    await game.move(host, 1, "a1");
    await place(page, "b1");
    await expect(moves(page)).toHaveCount(2);
    await game.move(host, 3, "a2");
    await expect(status(page)).toHaveText("Your turn");
    return [game, host];
  }

  test("a move is sent once the network is back", CORE, async ({ page, server, network }) => {
    const [game, host] = await beginGame(page, server);
    network.cut();
    await expect(page.getByText("Connection lost")).toBeVisible();
    await place(page, "a3");
    network.mend();
    await expect(moves(page)).toHaveCount(4);
    expect((await game.read(host)).moves).toEqual(["a1", "b1", "a2", "a3"]);
  });

  test("the clock stands still, a move outlasts a long outage, and errors go with it", async ({
    page,
    server,
    network,
  }) => {
    await page.clock.install();
    await beginGame(page, server);
    const myBar = page.getByRole("group", { name: "O", exact: true });
    network.cut();
    await expect(myBar).toContainText("Reconnecting…");
    const shown = await myBar.getByRole("timer").innerText();
    await place(page, "a3");
    await button(page, "Offer draw").click();

    await page.clock.fastForward("20:00");
    await expect(page.getByRole("alert")).toContainText("The server cannot be reached");
    await expect(myBar.getByRole("timer")).toHaveText(shown);
    await expectOn(page, "a3", "O");
    network.mend();
    await expect(moves(page)).toHaveCount(4);
    await expect(page.getByRole("alert")).toBeHidden();
  });
});

test("a player who is signed out in mid-game is told, and is led back to it", async ({ page, server }) => {
  const [me, host] = [await someone(server), await server.guest()];
  const game = await Game.open(server, host, { private: true, seats: [{ playerId: "me" }, { playerId: me.id }] });
  await signIn(page, me, game.path);
  await button(page, "Join the game").click();
  await expect(status(page)).toHaveText("X to move");

  await button(page, /^Account:/).click();
  await button(page, "Sign out").click();
  await expect(page.getByRole("dialog")).toContainText("you will lose it");
  await button(page, "Go back").click();

  await server.call("/sessions/logout", { allDevices: true }, me.token);
  await expect(activity(page)).toContainText("You were signed out. Sign in now, or you will lose your game.");
  await expect(page).toHaveTitle(/^Signed out/);
  await expectAccessible(page);
  await link(page, "Sign in again").click();
  await submit(page, { "Name or email": me.name, Password: PASSWORD });
  await game.move(host, 1, "a1");
  await place(page, "b1");
  await expect(moves(page)).toHaveCount(2);
  await expect(activity(page)).toBeEmpty();
});
