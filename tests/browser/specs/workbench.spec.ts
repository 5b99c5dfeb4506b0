import { mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect, expectAccessible, type Page, Server } from "../kit";
import { submit } from "../kit/people";
import { gameFile, ownBoard } from "../kit/scripts";
import { button, link, moves } from "../kit/table";

const [RULES, BOARD] = [gameFile("high-die.js"), gameFile("high-die.html")];

const test = base.extend<{ files: Record<string, string>; folder: string }>({
  files: [{ "rules.js": RULES, "board.html": BOARD }, { option: true }],
  folder: async ({ files }, use) => {
    const folder = await mkdtemp(join(tmpdir(), "turnhall-"));
    for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
    await use(folder);
  },
  server: async ({ folder }, use) => {
    const server = await Server.launchDev(folder);
    await use(server);
    await server.remove();
  },
});

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const situation = (page: Page) => page.locator(".toolbar").getByRole("status");
const lineOf = (text: string, part: string) => text.split("\n").findIndex((line) => line.includes(part)) + 1;

test("the workbench shows every view, steps, plays on and lets bots play", async ({ page }) => {
  await page.goto("/workbench");
  await page.getByLabel("Players").selectOption("3");
  await page.getByLabel("Sides").fill("20");
  await expect(region(page, "Console")).toContainText("3 dice with 20 sides");
  const dice = region(page, "True state").locator(".tree-row li");
  for (const [seat, die] of (await dice.allTextContents()).entries()) {
    const name = `Player ${seat + 1}`;
    await expect(ownBoard(region(page, name)).locator("#seat")).toHaveText(`${name} has a ${die}`);
  }
  const spectator = ownBoard(region(page, "Spectator"));
  await expect(spectator.locator("#seat")).toHaveText("Watching, die null");
  // Playwright clicks only what has been drawn, and the browser may not draw an iframe that is out of sight.
  await region(page, "Spectator").scrollIntoViewIfNeeded();
  await button(spectator, "Keep anyway").click();
  await expect(spectator.locator("#answer")).toHaveText("A spectator cannot move.");

  await region(page, "Player 1").scrollIntoViewIfNeeded();
  await button(ownBoard(region(page, "Player 1")), "roll").click();
  await button(region(page, "Player 2"), "keep").click();
  await expect(moves(page)).toHaveText([
    "0 Set-up",
    "1 Player 1 roll Hidden from Player 2, Player 3, Spectator",
    "2 Player 2 keep Seen by all",
  ]);
  await expect(spectator.locator("#moves")).toHaveText("0:? 1:keep");
  await expect(region(page, "Console")).toContainText("seat 1 chose to keep");
  await page.getByLabel("Show views as trees").check();
  await expect(region(page, "Spectator")).toContainText("die null");
  await expectAccessible(page);

  await moves(page).nth(1).click();
  await expect(situation(page)).toHaveText("Player 2 to move Step 1 of 2");
  await button(region(page, "Player 2"), "roll").click();
  await expect(moves(page).last()).toContainText("2 Player 2 roll");
  await page.reload();
  await button(page, "First position").click();
  await page.getByLabel("Who plays Player 1").selectOption("Easy bot");
  await page.getByLabel("Who plays Player 2").selectOption("Medium bot");
  await page.getByLabel("Who plays Player 3").selectOption("Hard bot");
  await expect(situation(page)).toHaveText("Player 1 to move Step 0 of 2");
  await button(page, "Play on from here").click();
  await expect(situation(page)).toHaveText(/^Over: \d+–\d+–\d+ · Dice shown Step 3 of 3$/);

  await page.getByLabel("Pause bots").check();
  await button(page, "New deal").click();
  await expect(situation(page)).toHaveText("Player 1 to move Step 0 of 0");
  const [site] = await Promise.all([page.context().waitForEvent("page"), link(page, "Open the site").click()]);
  await expect(site.getByRole("radio", { name: "The high die" })).toBeAttached();
});

test("the workbench replays its moves after each save, and gives an error's line", async ({ page, folder }) => {
  const save = (name: string, text: string) => writeFile(join(folder, name), text);
  await page.goto("/workbench");
  await button(region(page, "Player 1"), "keep").click();
  await expect(region(page, "Console")).toContainText("seat 0 chose to keep");
  await save("rules.js", RULES.replace("chose to", "decided to"));
  await expect(region(page, "Console")).toContainText("seat 0 decided to keep");

  const line = lineOf(RULES, "state.turn += 1");
  await save("rules.js", RULES.replace("state.turn += 1", "state.turn += ;"));
  await expect(page.getByRole("alert")).toContainText(`rules.js:${line}`);
  await expect(situation(page)).toHaveText("Player 2 to move Step 1 of 1");
  await save("rules.js", RULES.replace("state.turn += 1", "state.missing.turn += 1"));
  await expect(page.getByRole("alert").filter({ hasText: "made the rules fail" })).toContainText(`rules.js:${line}`);
  await expect(region(page, "Log")).toContainText("1 Player 1 keep Not replayed");
  await save("rules.js", RULES);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(situation(page)).toHaveText("Player 2 to move Step 1 of 1");

  await save("board.html", BOARD.replace("First edition", "Second edition"));
  const board = ownBoard(region(page, "Player 2"));
  // The board's frame is replaced meanwhile, which fails an assertion that is waiting inside it.
  await expect(() => expect(board.getByRole("heading")).toHaveText("Second edition")).toPass({ timeout: 60_000 });
  await expect(board.locator("#moves")).toHaveText("0:keep");
});

test.describe("with free-form moves and a faulty board", () => {
  const board = "<p>Words</p>\n<script>\nturnhall.onUpdate(({ view }) => view.missing.length);\n</script>";
  test.use({ files: { "rules.js": gameFile("word-chain.js"), "board.html": board } });

  // The board's fault is an error on the console, so this page has no guard.
  test("the workbench takes moves as text, and shows refusals and faults", async ({ browser }) => {
    const page = await browser.newPage();
    await page.goto("/workbench");
    const first = region(page, "Player 1");
    await expect(first.getByRole("alert")).toContainText("board.html:3");
    await page.getByLabel("Show views as trees").check();
    await expect(page.getByLabel("Who plays")).toHaveCount(0);
    await submit(first, { "Your move": "apple" });
    await expect(first.getByRole("alert")).toContainText("Begin with t.");
    await submit(first, { "Your move": "trap" });
    await expect(page.getByRole("alert")).toContainText("the secret trap");
    await submit(first, { "Your move": "tea" });
    await expect(moves(page)).toHaveText(["0 Set-up", "1 Player 1 tea Seen by all"]);
    await expect(page.getByRole("alert")).toHaveCount(0);
    await page.close();
  });
});
