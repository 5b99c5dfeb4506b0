// What happens to a player is said, wherever they are.

import { expect, expectAccessible, test } from "../kit";
import { Game } from "../kit/games";
import { register, signIn } from "../kit/people";
import { activity, button, link, moves, place, say, status } from "../kit/table";

test("invitations say how they ended, and reads, turns and renames are followed", async ({ page, server }) => {
  const [ada, bo] = [await register(server, "Ada"), await register(server, "Bo")];
  const seats = (guestId: string) => ({ seats: [{ playerId: "me" }, { playerId: guestId }] });
  const bell = page.getByRole("banner").getByRole("link", { name: /^Notifications/ });
  await signIn(page, ada, "/leaderboards");

  await (await Game.open(server, ada, seats(bo.id))).act(bo, "leave");
  await expect(activity(page)).toHaveText("Bo declined the invitation.View");
  await button(page, "Dismiss").click();
  await expect(activity(page)).toBeEmpty();

  const withdrawn = await Game.open(server, bo, seats(ada.id));
  await expect(activity(page)).toContainText("Bo invited you to a game.");
  await expectAccessible(page);
  await withdrawn.act(bo, "leave");
  await withdrawn.act(bo, "leave");
  await expect(activity(page)).toHaveText("Bo withdrew the invitation.View");
  await server.call("/notifications/read", {}, ada.token);
  await expect(activity(page)).toBeEmpty();
  await expect(bell).toHaveAccessibleName("Notifications");

  const slow = await Game.open(server, bo, { timeControl: { perMove: "86400s" } });
  await slow.act(ada, "join");
  await slow.move(bo, 1, "a1");
  await expect(activity(page)).toContainText("Your turn against Bo");
  await slow.move(ada, 2, "b1");
  await expect(bell).toHaveAccessibleName("Notifications");
  await expect(activity(page)).toBeEmpty();

  await server.call("/players/me", { name: "Ida" }, ada.token, "PATCH");
  await expect(button(page, /^Account:/)).toHaveText("Account: Ida");
});

test("one who resigns from a game of three has no part in the others' draw", async ({ page, server }) => {
  const [host, second] = [await server.guest(), await server.guest()];
  const game = await Game.open(server, host, { gameType: "mnk-7x7-4-3p" });
  await game.act(second, "join");
  await game.joinIn(page);
  await expect(status(page)).toHaveText("X to move");
  await game.move(host, 1, "a1");
  await game.move(second, 2, "a2");
  await place(page, "a3");
  await button(page, "Resign").click();
  await button(page.getByRole("dialog"), "Resign").click();
  await expect(page.getByText("Out of the game")).toBeVisible();
  await game.act(host, "offers", { kind: "draw" });
  await game.answerOffer(second, true);
  await expect(status(page)).toContainText("You lost, and the others drew");
});

test.describe("on a small phone", () => {
  test.use({ viewport: { width: 375, height: 560 }, hasTouch: true, isMobile: true });

  test("the turn, the clocks, an offer and a new message are on the screen, and nothing is covered", async ({
    page,
    server,
  }) => {
    const host = await server.guest();
    const game = await Game.open(server, host, { gameType: "chess", private: true });
    await page.goto(game.link);
    await say(page, "On my way");
    await expect(page.getByRole("log")).toContainText("On my way");
    expect(JSON.stringify(await server.call(`${game.path}/chat`, undefined, host.token))).toContain("On my way");
    await button(page, "Join the game").tap();
    await expect(status(page)).toHaveText("White to move");
    await game.move(host, 1, "e4");
    await game.act(host, "offers", { kind: "draw" });
    await game.act(host, "chat", { text: "Good luck" });

    const [clocks, signal] = [page.getByRole("timer"), button(page, "1 new message")];
    for (const part of [
      page.getByRole("grid"),
      clocks.first(),
      clocks.last(),
      status(page),
      button(page, "Decline"),
      signal,
    ]) {
      await expect(part).toBeInViewport({ ratio: 1 });
    }
    await expectAccessible(page);
    await game.answerOffer(host, false);
    await expect(page.getByText(`${host.name} withdrew the offer of a draw.`)).toBeInViewport();
    await signal.tap();
    await expect(page.getByText("Good luck")).toBeInViewport();
    await expect(signal).toBeHidden();
    await expect(moves(page)).toHaveCount(1);

    await link(page, "Turnhall").tap();
    const [header, bar] = [await page.getByRole("banner").boundingBox(), await activity(page).boundingBox()];
    expect(bar?.y).toBeGreaterThanOrEqual((header?.y ?? NaN) + (header?.height ?? NaN));
  });
});
