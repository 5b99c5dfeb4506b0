import { expect, expectAccessible, test } from "../kit";
import { Game } from "../kit/games";
import { submit } from "../kit/people";
import { publish, WITH_ADMIN_KEY } from "../kit/scripts";
import { button, gameIdOf, link, moves, setUp, status } from "../kit/table";

test.use({ serverFlags: WITH_ADMIN_KEY });

test("a script that is published while the page is open is played from a tree", async ({ page, server }) => {
  await page.goto("/");
  await expect(page.getByRole("radio", { name: "Hearts" })).toBeAttached();
  await publish(server, "big-number");
  await setUp(page, /^Play a bot/, ["Big number", "Both"]);
  const board = page.getByRole("group", { name: "Board" });
  await expect(board).toContainText("motto <b>Think big</b>");
  await expect(board.getByRole("cell")).toHaveText(["x", "", "", "o"]);
  await expectAccessible(page);

  const choices = board.getByRole("group", { name: "Legal moves" }).getByRole("button");
  await button(board, "Show more").click();
  await expect(choices).toHaveCount(500);
  await board.getByLabel("Find among 500 moves").fill("499");
  await expect(choices).toHaveText(["pick 499"]);
  await choices.click();
  await expect(board).toContainText("picks 499");

  await button(page, "Previous move").click();
  await expect(board).toContainText("picks empty");
  await expect(choices).toHaveCount(0);
  await button(page, "Next move").click();
  await button(board, "pick 7").click();
  await expect(status(page)).toHaveText("Player 1 won1–0 · Bigger");
});

test("rules that list no moves get a text field and no bots", async ({ page, server }) => {
  await publish(server, "word-chain");
  await page.goto("/");
  await page.getByRole("radio", { name: "Word chain" }).check();
  await expect(page.getByLabel("Play a bot if nobody comes")).toBeHidden();
  await button(page, /^Play a bot/).click();
  await expect(page.getByRole("dialog").getByRole("radio", { name: "Word chain" })).toHaveCount(0);

  const host = await server.guest();
  const game = await Game.open(server, host, { gameType: "word-chain" });
  await game.joinIn(page);
  await expect(status(page)).toHaveText("Player 1 to move");
  await game.move(host, 1, "toast");
  await expect(status(page)).toHaveText("Your turn");
  await submit(page, { "Your move": "apple" });
  await expect(page.getByRole("alert")).toHaveText("Begin with t.");
  await expect(page.getByLabel("Your move")).toHaveValue("apple");
  await submit(page, { "Your move": "trap" });
  await expect(page.getByRole("alert")).toContainText("This game's rules failed");
  await submit(page, { "Your move": "tea" });
  await expect(moves(page)).toHaveText(["toast", "tea"]);
  await expect(page.getByLabel("Your move")).toHaveValue("");
});

test("a room's options come from a form, and are shown to those who might join", async ({ page, visitor, server }) => {
  await publish(server, "high-die");
  await page.goto("/");
  await button(page, "Create a game").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("radio", { name: "The high die" }).check();
  await dialog.getByLabel("Rated").check();
  await dialog.getByLabel("Sides").fill("21");
  await expect(dialog.getByRole("alert")).toHaveText("A whole number, at least 2 and at most 20.");
  await dialog.getByLabel("Sides").fill("12");
  await expect(dialog).toContainText("only the default options can be rated");
  await dialog.getByLabel("Players").fill("3");
  await dialog.getByLabel("Low wins").check();
  await dialog.getByLabel("Table").selectOption("red");
  await dialog.getByLabel("Motto").fill("<i>Luck</i>");
  await submit(dialog, { "Stakes (JSON)": "[1," });
  await expect(dialog.getByRole("alert")).toHaveText("This is not JSON.");
  await expectAccessible(page);
  await submit(dialog, { "Stakes (JSON)": '["a"]' });
  await expect(dialog.getByRole("alert")).toContainText("The option stakes/0 is wrong");
  await submit(dialog, { "Stakes (JSON)": "[1, 2]" });

  const chosen = "Table: red · Low wins: yes · Motto: <i>Luck</i> · Sides: 12 · Stakes: [1,2]";
  await expect(page.getByRole("region", { name: "Waiting for players" })).toContainText(chosen);
  const other = await visitor();
  await other.goto("/");
  await expect(other.locator(".lobby-room")).toContainText(`The high die, 3 players · No clock · Casual · ${chosen}`);
  await button(other, "Join").click();
  await new Game(server, gameIdOf(page)).act(await server.guest(), "join");
  await expect(other.getByRole("group", { name: "Board" })).toContainText("sides 12");
  await expect(other.locator(".table-aside")).toContainText(chosen);
});

test("quick match and tournaments take options, and each number of seats is ranked", async ({ page, server }) => {
  await publish(server, "high-die");
  await page.goto("/");
  await page.getByRole("radio", { name: "The high die" }).check();
  await page.getByLabel("Sides").fill("8");
  await button(page, /^10\+0/).click();
  await expect(page.locator(".searching")).toContainText("The high die · 10+0 · Casual · Sides: 8");
  const ticket = { gameType: "high-die", options: { sides: 8 }, timeControl: { initial: "600s" } };
  await server.call("/tickets", ticket, (await server.guest()).token);
  await expect(page.getByRole("group", { name: "Board" })).toContainText("sides 8");

  await page.goto("/tournaments/new");
  await page.getByRole("radio", { name: "The high die" }).check();
  await page.getByLabel("Rated").check();
  await submit(page, { Sides: "4", Name: "Small dice" });
  await expect(page.getByRole("main")).toContainText("The high die · 3+2 · Casual · Sides: 4");

  const [host, ...guests] = [await server.guest(), await server.guest(), await server.guest()] as const;
  const game = await Game.open(server, host, { gameType: "high-die-3p", rated: true });
  for (const guest of guests) await game.act(guest, "join");
  for (const [index, person] of [host, ...guests].entries()) await game.move(person, index + 1, "keep");
  await expect
    .poll(async () => JSON.stringify(await server.call(`/players/${host.id}/rating-changes`)))
    .toContain(game.id);
  await link(page, "Leaderboards").click();
  await link(page, "The high die").click();
  await link(page, "3 players").click();
  await link(page, host.name).click();
  await expect(page.getByRole("region", { name: "Games" })).toContainText("The high die, 3 players · 15+0 · Rated");
});
