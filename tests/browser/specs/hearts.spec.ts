import { expect, expectAccessible, type Page, test } from "../kit";
import { button, moves, setUp, status } from "../kit/table";

const hand = (page: Page) => page.getByRole("group", { name: "Your cards" }).getByRole("button");
const playable = (page: Page) => hand(page).and(page.locator("[aria-disabled=false]"));

test.use({ viewport: { width: 360, height: 740 }, hasTouch: true });

test("a deal of Hearts is played by thumb on a phone, and a spectator sees no hand", async ({ page, visitor }) => {
  await page.goto("/");
  await setUp(page, /^Play a bot/, ["Hearts", "South"]);
  await expect(hand(page)).toHaveCount(13);
  await expect(button(page, /^(Undo|Hint|Abort)$/)).toHaveCount(0);
  for (const card of await hand(page).all()) {
    await expect(card).toBeInViewport({ ratio: 1 });
    expect((await card.boundingBox())?.width).toBeGreaterThanOrEqual(40);
  }

  const watcher = await visitor();
  await watcher.goto(page.url());
  await expect(moves(watcher)).toHaveText(Array<string>(9).fill("?"));
  await expect(hand(watcher)).toHaveCount(0);

  for (const index of [0, 1, 2]) await hand(page).nth(index).click();
  await expectAccessible(page);
  await button(page, "Pass to West").click();
  await expect(hand(page).and(page.getByLabel(/just received/))).toHaveCount(3);
  for (let left = 13; left > 0; left--) {
    await expect(hand(page)).toHaveCount(left);
    await playable(page).first().click();
  }
  await expect(status(page)).toContainText(/\d+–\d+–\d+–\d+ · (Fewest points|Shot the moon)/);
  await expect(moves(watcher).filter({ hasText: "?" })).toHaveCount(12);

  await button(page, "First position").click();
  await expect(hand(page)).toHaveCount(13);
});
