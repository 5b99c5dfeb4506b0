import { expect, expectAccessible, test } from "../kit";
import { download, expectRows, playRated, register, signIn } from "../kit/people";
import { button, moves } from "../kit/table";

const MARKUP = "<img src=x onerror=alert(1)>";

test("a leaderboard leads to a profile, with its statistics, chart, history and export", async ({ page, server }) => {
  const [ada, bo, cy] = [await register(server, "Ada"), await register(server, "Bo"), await register(server, MARKUP)];
  await playRated(server, ada, bo, bo);
  await playRated(server, cy, ada);
  await playRated(server, ada, cy, ada);
  await playRated(server, cy, ada, ada);

  await signIn(page, bo, "/leaderboards/draughts");
  await expect(page.getByText("No such leaderboard")).toBeVisible();
  await page.getByRole("link", { name: "Chess" }).click();
  await expect(page.getByText("Nobody is ranked yet")).toBeVisible();
  await page.getByRole("link", { name: "Tic-tac-toe" }).click();
  await expectRows(page, ["1 Ada 1521 ? 4", "2 Bo 1520 ? 1", `3 ${MARKUP} 1459 ? 3`]);
  await expect(page.getByText("You are #2")).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("link", { name: "Ada" }).click();
  await expect(page.getByRole("term")).toHaveText(["Rank", "Won", "Drawn", "Lost", "Streak", "Best streak"]);
  await expect(page.getByRole("definition")).toHaveText(["#1 of 3", "2 50%", "1", "1", "2 wins", "2 wins"]);
  const chart = page.getByRole("slider", { name: "Rating over the last 4 games" });
  await chart.press("Home");
  await expect(chart).toHaveAttribute("aria-valuetext", "1500 at first");
  await chart.press("ArrowRight");
  await expect(chart).toHaveAttribute("aria-valuetext", /^1480, −20, /);

  const games = page.getByRole("tabpanel").getByRole("link");
  await expect(games).toHaveText([/Won$/, /Won$/, /Draw$/, /Ada vs Bo.*Lost$/]);
  await expect(games.first()).toContainText(`${MARKUP} vs Ada`);
  await expectAccessible(page);
  const file = await download(page, "Export");
  expect(file.name).toBe("turnhall-games.txt");
  expect(file.text.match(/(?<=\[Result ")[^"]+/g)).toEqual(["0-1", "1-0", "1/2-1/2", "0-1"]);

  await page.getByRole("tab", { name: "All" }).press("ArrowRight");
  await expect(games.last()).toHaveText(/Lost.*vs Bo.*1480 −20/);
  await games.last().click();
  await expect(moves(page)).toHaveCount(6);
  await expect(page.getByRole("group", { name: "X", exact: true })).toContainText(/Ada1500\s*−20/);
  await page.goBack();
  await page.getByRole("link", { name: "Challenge" }).click();
  await expect(page.getByRole("dialog")).toContainText("A seat is kept for Ada");
});

test("an import keeps its good games, explains its bad ones, and shows tags as text", async ({ page }) => {
  const good = `[White "${MARKUP}"]\n[Black "Réti"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n`;
  const bad = '[White "Ada"]\n\n1. e4 e5 2. Ke3 *\n';
  const upload = async (buffer: Buffer) => {
    await page.getByLabel("File", { exact: true }).setInputFiles({ name: "games.pgn", mimeType: "text/plain", buffer });
    await button(page, "Import").click();
  };

  await page.goto("/import");
  await page.getByRole("radio", { name: "Choose a file" }).check();
  await upload(Buffer.alloc(3_000_001, " "));
  await expect(page.getByRole("alert")).toContainText("more than the 3 MB");
  await upload(Buffer.from(`${good}\n${bad}`, "latin1"));
  await expect(page.getByRole("region", { name: "1 game left out" })).toContainText(/Game 2, line 8"Ke3" is not/);
  const imported = page.getByRole("region", { name: "1 game imported" }).getByRole("link");
  await expect(imported).toContainText(`${MARKUP} vs Réti`);
  await expectAccessible(page);

  await imported.click();
  await expect(moves(page).last()).toHaveText("Qxf7#");
  const { text } = await download(page, "Export");
  expect(text).toContain(`[White "${MARKUP}"]`);

  await page.goBack();
  await expect(page.getByRole("region", { name: "1 game left out" })).toBeVisible();
  await page.getByLabel("Games", { exact: true }).fill(`${text}\n1. d4 *`);
  await button(page, "Import").click();
  await expect(page.getByRole("region", { name: "2 games imported" })).toContainText(`${MARKUP} vs Réti`);
  await button(page, "Import").click();
  await expect(page.getByRole("dialog")).toContainText("You have imported them already");
  await button(page, "Go back").click();

  await page.getByRole("link", { name: "Play", exact: true }).click();
  await expect(page.getByText("No open games")).toBeVisible();
  await expect(page.getByRole("region", { name: "Your games" })).toBeHidden();
  await page.getByRole("link", { name: "study boards" }).click();
  const boards = page.getByRole("list", { name: "Study boards" }).getByRole("listitem");
  await expect(boards).toHaveCount(3);
  await expectAccessible(page);
  await button(boards.first(), "Delete").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(boards).toHaveCount(2);
  await button(page, "Delete all").click();
  await button(page.getByRole("dialog"), "Delete all").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.reload();
  await expect(page.getByText("No study boards")).toBeVisible();
});
