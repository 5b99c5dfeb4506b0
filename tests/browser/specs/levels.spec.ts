import { expect, expectAccessible, type Page, test } from "../kit";
import { button, moves, place, status } from "../kit/table";

async function chooseLevel(page: Page, level: string): Promise<void> {
  const dialog = page.getByRole("dialog");
  for (const name of ["Gomoku", "By number"]) await dialog.getByRole("radio", { name, exact: true }).check();
  await dialog.getByRole("slider").fill(level);
  await expect(dialog.getByRole("slider")).toHaveAccessibleName(`Level ${level}`);
  await expectAccessible(page);
  await dialog.locator("[type=submit]").click();
  await expect(dialog).toBeHidden();
  await expect(page.getByText(`Level ${level} bot`).first()).toBeVisible();
}

test("a level is chosen on a slider, and three losses in a row suggest a lower one", async ({ page }) => {
  await page.goto("/");
  await button(page, /^Play a bot/).click();
  await chooseLevel(page, "1400");
  for (const lost of [1, 2, 3]) {
    // A game can be resigned once both sides have moved.
    await place(page, "a1");
    await expect(moves(page).nth(1)).toBeVisible();
    await button(page, "Resign").click();
    await button(page.getByRole("dialog"), "Resign").click();
    await expect(status(page)).toContainText("Resignation");
    await page.reload();
    await expect(button(page, "Rematch")).toBeVisible();
    await expect(button(page, /^Try level/)).toBeVisible({ visible: lost === 3 });
    if (lost < 3) await button(page, "Rematch").click();
  }
  await expect(page.getByText("You have lost 3 in a row against level 1400.")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Try level 1300").click();
  await expect(page.getByText("Level 1300 bot").first()).toBeVisible();
});

test("practice plays the numbers up to its own highest", async ({ page }) => {
  await page.goto("/practice");
  await button(page, "New game").click();
  await page.getByRole("radio", { name: "By number" }).check();
  await expect(page.getByRole("slider")).toHaveAttribute("max", "2400");
  await chooseLevel(page, "2400");
  await place(page, "h8");
  await expect(moves(page)).toHaveCount(2);
});
