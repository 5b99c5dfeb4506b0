import { expect, expectAccessible, PROGRAMS, test } from "../kit";
import { button, setUp, status } from "../kit/table";

test.use({ program: PROGRAMS.withNim });

test("a game that the page cannot draw is played from its legal moves", async ({ page }) => {
  await page.goto("/");
  await setUp(page, /^Play a bot/, ["Nim", "Both"]);
  const board = page.getByRole("group", { name: "Board" });
  await expect(board.getByRole("button")).toHaveText(["a1", "b1", "b2", "c1", "c2", "c3", "c4"]);
  await expectAccessible(page);

  for (const move of ["c4", "b2", "a1"]) await button(board, move).click();
  await expect(status(page)).toHaveText("First won1–0 · Last stone");
  await button(page, "Previous move").click();
  await expect(board).toContainText("1 0 0 0");
});

test("an address that leads nowhere says so", async ({ page }) => {
  await page.goto("/games/no-such-game");
  await expect(page.getByRole("heading", { name: "Game not found" })).toBeVisible();
  await page.goto("/no-such-page");
  await expect(page).toHaveTitle("Page not found · Turnhall");
  await page.getByRole("link", { name: "Find a game" }).click();
  await expect(page.getByRole("main")).toBeFocused();
});
