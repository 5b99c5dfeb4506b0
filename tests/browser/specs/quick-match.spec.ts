import { expect, expectAccessible, type Page, test } from "../kit";
import { button, expectOn, moves, place, say, status } from "../kit/table";

test.use({ serverFlags: ["--match-window-interval", "1s"] });

async function queue(page: Page) {
  await page.getByRole("radio", { name: "Tic-tac-toe" }).check();
  await page.getByLabel("Play a bot if nobody comes").uncheck();
  await button(page, "15+10 Rapid").click();
}

test("two strangers go from quick match to rematch, with a third watching", async ({ page, visitor }) => {
  const [other, watcher] = [await visitor(), await visitor()];
  await Promise.all([page.goto("/"), other.goto("/")]);
  await expect(page.getByText("No open games")).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("radio", { name: "Other grid" }).check();
  await page.getByLabel("Columns").fill("30");
  await button(page, "15+10 Rapid").click();
  await expect(page.getByLabel("Columns")).toBeFocused();
  await expect(page.getByLabel("Columns")).toHaveAccessibleDescription("From 3 to 25.");

  await queue(page);
  await button(page, "Cancel").click();
  await queue(page);
  await expect(page.getByText(/Ratings (?!1400)\d+ to \d+/)).toBeVisible();
  await page.reload();
  await expect(page.getByText("Tic-tac-toe · 15+10 · Rated")).toBeVisible();
  await page.getByRole("link", { name: "Leaderboards" }).click();
  await expect(page.getByText("Looking for an opponent")).toBeVisible();
  await queue(other);

  await expect(status(page)).toBeVisible();
  const [x, o] = (await status(page).innerText()) === "Your turn" ? [page, other] : [other, page];
  await place(x, "a1");
  await place(o, "b1");
  await watcher.goto("/");
  await watcher.getByRole("region", { name: "Games to watch" }).getByRole("link").click();
  await expect(x.getByText("1 watching")).toBeVisible();
  await expect(x.getByRole("group", { name: "O", exact: true }).getByRole("img", { name: "Here" })).toBeVisible();
  await expect(button(x, "Hint")).toBeHidden();
  await expect(button(watcher, "Resign")).toBeHidden();
  const clock = x.getByRole("group", { name: "X", exact: true }).getByRole("timer");
  await expect(clock).not.toHaveText(await clock.innerText());
  await expect(clock).toBeInViewport({ ratio: 1 });
  await say(watcher, "Try the middle");
  await expect(watcher.getByRole("log")).toContainText("Try the middle");
  await say(o, "Good luck");
  await expect(x.getByRole("log").getByRole("paragraph")).toHaveText([/Good luck$/]);

  await place(x, "b2");
  await place(o, "b3");
  await place(x, "c3");
  await expect(status(x)).toContainText("You won");
  await expect(status(watcher)).toContainText("X won");
  await expectOn(watcher, "b2", "X, winning line");
  await expect(x.getByRole("group", { name: "X", exact: true })).toContainText(/1500\s*\+20/);
  await expect(x.getByRole("group", { name: "O", exact: true })).toContainText(/1500\s*−20/);
  await expect(x.getByRole("log").getByRole("paragraph")).toHaveText([/\(watching\) Try the middle$/, /Good luck$/]);
  await button(x, "First position").click();
  await expectOn(x, "b2", "empty$");
  await expect(clock).toHaveText("15:00");

  await button(x, "Rematch").click();
  await expect(o.getByText("proposes a rematch")).toBeVisible();
  await expectAccessible(o);
  await button(o, "Accept").click();
  await place(o, "b2");
  await expectOn(x, "b2", "X, last move");
  await watcher.getByRole("link", { name: "See the rematch" }).click();
  await expect(moves(watcher)).toHaveText(["b2"]);
});

test("three strangers meet on a grid for three, and are rated by their order", async ({ page, visitor }) => {
  const pages = [page, await visitor(), await visitor()];
  for (const player of pages) {
    await player.goto("/");
    await player.getByRole("radio", { name: "Other grid" }).check();
    await player.getByLabel("In a row").fill("2");
    await player.getByLabel("Players").fill("3");
    await player.getByLabel("Play a bot if nobody comes").uncheck();
    await button(player, "15+10 Rapid").click();
    if (player === page) await expect(page.getByText("Looking for 2 opponents")).toBeVisible();
  }

  for (const cell of ["a1", "d4", "g7", "a2"]) {
    const turns = () => Promise.all(pages.map((player) => status(player).innerText()));
    await expect.poll(turns).toContain("Your turn");
    await place(pages[(await turns()).indexOf("Your turn")] ?? page, cell);
    for (const player of pages) await expectOn(player, cell, ".*(last move|winning line)");
  }
  await expect(page.getByRole("group", { name: "X", exact: true })).toContainText(/1500\s*\+20/);
  await expect(page.getByRole("group", { name: "O", exact: true })).toContainText(/1500\s*−10/);
});
