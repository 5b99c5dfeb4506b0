import { expect, test } from "../kit";
import { expectOn, status } from "../kit/table";

test("the practice board does not wait for its engine", async ({ page, context }) => {
  let release: (() => void) | undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  await context.route("**/*.wasm", (route) => released.then(() => route.continue()));
  await page.goto("/practice");
  await expectOn(page, "e1", "white king");
  await expect(status(page)).toHaveText("Setting up the board…");
  release?.();
  await expect(status(page)).toHaveText("Your turn");
});

test("an address that leads nowhere says so", async ({ page }) => {
  await page.goto("/games/no-such-game");
  await expect(page.getByRole("heading", { name: "Game not found" })).toBeVisible();
  await page.goto("/no-such-page");
  await expect(page).toHaveTitle("Page not found · Turnhall");
  await page.getByRole("link", { name: "Find a game" }).click();
  await expect(page.getByRole("main")).toBeFocused();
});
