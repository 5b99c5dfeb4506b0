import { expect, expectAccessible, test } from "../kit";
import { button, cell, expectOn, moves, place, say, setUp, status } from "../kit/table";

const MARKUP = `<img src=x onerror="alert(1)"> <b>hi</b> &amp;`;

test("a private room admits by its link, keeps markup as text, and carries offers", async ({ page, visitor }) => {
  await page.goto("/");
  await setUp(page, /^Invite a friend/, ["Gomoku", "15+10", "X"]);
  const link = await page.getByLabel("Invite link").inputValue();
  await expectAccessible(page);

  const friend = await visitor();
  await friend.goto(page.url());
  await expect(friend.getByRole("heading", { name: "This game is private" })).toBeVisible();
  await friend.goto(link);
  await button(friend, "Join the game").click();
  await place(page, "h8");
  await place(friend, "h9");

  await say(friend, MARKUP);
  await expect(page.getByRole("log")).toContainText(MARKUP);
  await expect(page.getByRole("log").locator("img, b")).toHaveCount(0);
  await say(page, "x".repeat(501));
  await expect(page.getByRole("region", { name: "Chat" }).getByRole("alert")).toContainText("500");
  await expect(page.getByRole("textbox", { name: "Message" })).toHaveValue("x".repeat(501));

  await button(friend, "Takeback").click();
  await button(page, "Accept").click();
  await expectOn(page, "h9", "empty");
  await place(friend, "j9");
  await button(page, "Pause").click();
  await button(friend, "Accept").click();
  await expect(status(page)).toHaveText("Paused");
  await button(friend, "Resume").click();
  await button(page, "Accept").click();
  await expect(status(page)).toHaveText("Your turn");
  await button(page, "Offer draw").click();
  await button(friend, "Decline").click();
  await expect(page.getByText(/^Guest \d+ declined the offer of a draw\.$/)).toBeVisible();

  await friend.goto("about:blank");
  await place(page, "a1");
  await expect(page.getByRole("group", { name: "O", exact: true })).toContainText(/\d:\d\d to return/);
  await friend.goto(link);
  await expect(page.getByRole("img", { name: "Here" })).toHaveCount(2);

  await button(friend, "Resign").click();
  await button(friend.getByRole("dialog"), "Resign").click();
  await expect(status(page)).toHaveText("You won1–0 · Resignation");
  await expect(friend.getByRole("log")).toContainText(MARKUP);

  const watcher = await visitor();
  await button(page, "Rematch").click();
  await button(friend, "Accept").click();
  await watcher.goto(link);
  await watcher.getByRole("link", { name: "See the rematch" }).click();
  await expect(status(watcher)).toHaveText("X to move");
});

test("the lobby follows its rooms, and a flag ends a game", async ({ page, server }) => {
  await page.goto("/");
  await setUp(page, "Create a game", ["Gomoku"]);
  await page.getByRole("link", { name: "Play", exact: true }).click();
  const lobby = page.getByRole("region", { name: "Lobby" });
  await lobby.getByRole("link", { name: "Open" }).click();
  await button(page, "Leave the room").click();
  await expect(lobby).toContainText("No open games");

  const room = { gameType: "tic-tac-toe", timeControl: { initial: "1s" }, firstMoveTimeout: "0s" };
  await server.call("/games", room, (await server.guest()).token);
  await button(lobby, "Join").click();
  await expect(status(page)).toHaveText("You won0–1 · Time ran out");
  await expect(page.getByRole("group", { name: "X", exact: true }).getByRole("timer")).toHaveText("0:00.0");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test("the largest grid fits, takes four players, and asks before a tap counts", async ({ page }) => {
    await page.goto("/");
    await button(page, /^Play a bot/).tap();
    const dialog = page.getByRole("dialog");
    await dialog.getByRole("radio", { name: "Other grid" }).check();
    for (const [label, value] of Object.entries({ Columns: "25", Rows: "25", "In a row": "5", Players: "4" })) {
      await dialog.getByLabel(label, { exact: true }).fill(value);
    }
    for (const name of ["Easy", "X"]) await dialog.getByRole("radio", { name, exact: true }).check();
    await expectAccessible(page);
    await button(page, "Start the game").tap();

    await cell(page, "y25").tap();
    await expectOn(page, "y25", "empty, selected");
    await button(page, "Play y25").tap();
    await expect(moves(page)).toHaveCount(4);
    await expectOn(page, await moves(page).last().innerText(), "Square, last move");
    await button(page, "Zoom in").tap();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});
