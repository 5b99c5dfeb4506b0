import { expect, expectAccessible, test } from "../kit";
import { register, signIn } from "../kit/people";
import { button, cell, expectOn, gameIdOf, moves, place, setUp, status, typeMove } from "../kit/table";

test.use({ outage: true });

test("a crash of the server and a reload in mid-game lose nothing", async ({ page, server }) => {
  const { token } = await server.guest();
  await page.goto("/");
  await setUp(page, "Create a game", ["Tic-tac-toe", "15+10", "X"]);
  const route = `/games/${gameIdOf(page)}`;
  await server.call(`${route}/join`, {}, token);
  await place(page, "a1");
  await expect(moves(page)).toHaveCount(1);
  await server.call(`${route}/moves`, { moveNumber: 2, move: "b1" }, token);
  await expect(moves(page)).toHaveCount(2);

  await server.kill();
  await expect(page.getByText("Connection lost")).toBeVisible();
  await place(page, "a2");
  await expectOn(page, "a2", "X");
  await server.start();
  await expect(page.getByText("Connection lost")).toBeHidden();
  await expect(moves(page)).toHaveText(["a1", "b1", "a2"]);
  await server.call(`${route}/moves`, { moveNumber: 4, move: "b2" }, token);
  await expectOn(page, "b2", "O");

  await page.reload();
  await expect(moves(page)).toHaveText(["a1", "b1", "a2", "b2"]);
  await place(page, "a3");
  await expect(status(page)).toContainText("You won");
});

test.describe("with the page kept by its service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("practice opens behind a proxy's 502 and a network that hangs, and signing out works", async ({
    page,
    server,
    network,
  }) => {
    await signIn(page, await register(server, "Ada"), "/");
    await expect(button(page, "Account: Ada")).toBeVisible();
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    network.cut("bad gateway");
    await page.goto("/practice");
    await expect(status(page)).toHaveText("Your turn");

    network.holdReplies();
    await page.reload();
    await expect(status(page)).toHaveText("Your turn");
    await button(page, "Account: Ada").click();
    await button(page, "Sign out").click();
    await expect(page.getByRole("link", { name: "Sign in", exact: true })).toBeVisible();
    expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toMatch(/Token|Ada/);
  });

  test("practice opens, plays and reloads after the network has gone", async ({ page, context, server }) => {
    await page.goto("/");
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await context.setOffline(true);
    await server.kill();

    await page.getByRole("link", { name: "Practice", exact: true }).click();
    await place(page, "e2");
    await cell(page, "e4").click();
    await expect(moves(page)).toHaveCount(2);
    await typeMove(page, "Ke3");
    await expect(page.getByRole("alert")).toContainText("Ke3");
    await typeMove(page, "nf3");
    await expect(moves(page)).toHaveCount(4);
    const played = await moves(page).allInnerTexts();
    await button(page, "Undo").click();
    await expect(moves(page)).toHaveText(played.slice(0, 2));

    await page.reload();
    await button(page, "Redo").click();
    await expect(moves(page)).toHaveText(played);
    await expectAccessible(page);

    await setUp(page, "New game", ["Tic-tac-toe", "Both"]);
    for (const [index, square] of ["a1", "b1", "a2", "b2"].entries()) {
      await cell(page, square).click();
      await expect(moves(page)).toHaveCount(index + 1);
    }
    await button(page, "Hint").click();
    await expectOn(page, "a3", "empty, hint");
    await cell(page, "a3").click();
    await expect(status(page)).toContainText("X won");
  });
});
