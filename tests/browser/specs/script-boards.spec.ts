import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, expectAccessible, test } from "../kit";
import { Game } from "../kit/games";
import { admin, gameFile, ownBoard, publish, WITH_ADMIN_KEY } from "../kit/scripts";
import { button, link, moves, setUp, status } from "../kit/table";

test.use({ serverFlags: WITH_ADMIN_KEY });

const BOARD = gameFile("high-die.html");

test("two people play on a game's own board, and step back through it", async ({ page, visitor, server }) => {
  await publish(server, "high-die", BOARD);
  await page.goto("/");
  await setUp(page, "Create a game", ["The high die", "Player 1"]);
  const other = await visitor();
  await other.goto("/");
  await button(other, "Join").click();
  const [first, second] = [ownBoard(page), ownBoard(other)];
  await expect(first.locator("#seat")).toHaveText(/^Guest.* has a [1-6]$/);
  await expect(second.locator("#turn")).toHaveText("Turn 0, movers [0]");
  await expect(second.locator("#choices")).toBeEmpty();

  await second.getByRole("link", { name: "Help" }).click();
  await button(second, "Keep anyway").click();
  await expect(second.locator("#answer")).toHaveText("It is not your turn.");
  await button(first, "roll").click();
  await expect(first.locator("#answer")).toHaveText("Played roll");
  await expect(first.locator("#moves")).toHaveText("0:roll");
  await expect(second.locator("#moves")).toHaveText("0:?");
  await expectAccessible(other);

  await button(other, "Previous move").click();
  await expect(second.locator("#turn")).toHaveText("Turn 0, movers [0]");
  await expect(second.locator("#choices")).toBeEmpty();
  await button(second, "Keep anyway").click();
  await expect(second.locator("#answer")).toContainText("This is an earlier position");
  await button(other, "Latest position").click();
  await button(second, "keep").click();
  await expect(first.locator("#result")).toHaveText(/^dice-shown \d,\d$/);
  await expect(status(page)).toContainText("Dice shown");

  // The board asks for all of its frame's height and a margin, which must not make the frame grow for ever.
  expect((await page.locator(".board-frame").boundingBox())?.height).toBeLessThan(500);
});

test("a game keeps its version's board, even once its type is retired", async ({ page, server }) => {
  await publish(server, "high-die", BOARD);
  await page.goto("/");
  await setUp(page, /^Play a bot/, ["The high die", "Player 2", "Easy"]);
  const board = ownBoard(page);
  await expect(board.getByRole("heading")).toHaveText("First edition");
  await expect(board.locator("#turn")).toHaveText("Turn 1, movers [1]");
  const older = page.url();

  await publish(server, "high-die", BOARD.replace("First edition", "Second edition").replace("100vh", "900px"));
  await link(page, "Play").click();
  await setUp(page, /^Play a bot/, []);
  await expect(board.getByRole("heading")).toHaveText("Second edition");
  await expect.poll(async () => (await page.locator(".board-frame").boundingBox())?.height).toBeGreaterThan(900);

  await admin(server, "/game-types/high-die/retire", {});
  await page.goto(older);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("The high die");
  await expect(board.getByRole("heading")).toHaveText("First edition");
  await button(board, "keep").click();
  await link(page, "New game").click();
  await expect(page.getByRole("region", { name: "Your games" })).toContainText("The high die");
  await button(page, /^Play a bot/).click();
  await expect(page.getByRole("dialog").getByRole("radio", { name: "Chess" })).toBeChecked();
  await expect(page.getByRole("radio", { name: "The high die" })).toHaveCount(0);
});

test("a board reaches neither the network nor the session, and moves for nobody else", async ({ browser, server }) => {
  // Chromium connects ahead of a navigation, even one that it then refuses, so it is requests that count.
  const heard: unknown[] = [];
  const outside = createServer((request, response) => {
    heard.push(request.url);
    response.end();
  }).unref();
  await once(outside.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${(outside.address() as AddressInfo).port}/`;
  await publish(server, "high-die", gameFile("runaway.html").replace("OUTSIDE", address));
  const game = await Game.open(server, await server.guest(), { gameType: "high-die", seats: [{}, { playerId: "me" }] });

  // The browser writes each refusal to its console, so this one has no guard.
  const page = await browser.newPage();
  const answered: string[] = [];
  page.on("response", (response) => answered.push(response.url()));
  await game.joinIn(page);
  const board = ownBoard(page);
  await expect(board.locator("#report")).toHaveText("Succeeded: [] of 14");
  await button(board, "Forge a move").click();
  await expect(moves(page)).toHaveText(["keep"]);
  await button(board, "Forge a move").click();
  await expect(page.getByRole("alert")).toHaveText("It is not your turn.");

  for (const way of ["Leave", "Leave for the site"]) {
    await page.reload();
    await button(board, way).click();
    await expect(page.getByRole("alert")).toContainText("tried to open another page");
    await expect(page.getByRole("group", { name: "Board" })).toContainText("turn 1");
  }
  await expect(page).toHaveURL(game.path);
  expect(answered.filter((url) => url.includes("runaway"))).toEqual([]);
  expect(heard).toEqual([]);
  await page.close();
  outside.close();
});
