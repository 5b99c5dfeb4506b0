import { expect, expectAccessible, type Page, test } from "../kit";
import { invite, PASSWORD, playRated, register, signIn, submit } from "../kit/people";
import { button, status } from "../kit/table";

const MARKUP_NAME = "<b>Zoë</b> &amp;";

const account = (page: Page) => button(page, /^Account:/);

test("a guest registers, signs out and in again, changes their details and leaves", async ({ page, server }) => {
  await register(server, "Ada");
  await page.goto("/import");
  await page.getByLabel("Games", { exact: true }).fill("1. f3 e5 2. g4 Qh4#");
  await button(page, "Import").click();
  await expect(account(page)).toContainText(/Guest \d+/);
  await account(page).click();
  await page.getByRole("link", { name: "Profile" }).click();
  await expect(page.getByText("No rating yet")).toBeVisible();
  const profile = page.url();

  await page.getByRole("main").getByRole("link", { name: "Create an account" }).click();
  await submit(page, { Name: "ADA", Password: PASSWORD });
  await expect(page.getByLabel("Name")).toHaveAccessibleDescription(/taken/);
  await submit(page, { Name: MARKUP_NAME, Password: "short" });
  await expect(page.getByLabel("Password")).toHaveAccessibleDescription(/This must have 8 to 256 characters/);
  await expectAccessible(page);
  await submit(page, { Password: PASSWORD, "Email (optional)": "zoe@example.org" });
  await expect(page).toHaveURL(profile);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(MARKUP_NAME);
  await page.getByRole("main").getByRole("link", { name: "Study boards" }).click();
  await expect(page.getByRole("list", { name: "Study boards" })).toContainText("Checkmate");

  await account(page).press("Enter");
  for (const name of ["Profile", "Study boards", "Import games", "Settings", "Sign out"]) {
    await page.keyboard.press("Tab");
    await expect(page.locator(":focus")).toHaveText(name);
  }
  await page.keyboard.press("Enter");
  await expect(account(page)).toBeHidden();

  await page.goto("/settings");
  await page.getByRole("main").getByRole("link", { name: "Sign in" }).click();
  await submit(page, { "Name or email": "zoe@example.org", Password: "wrong horse" });
  await expect(page.getByRole("alert")).toContainText(/password/);
  await submit(page, { Password: PASSWORD });
  await expect(page.getByText("zoe@example.org")).toBeVisible();
  await expectAccessible(page);

  const dialog = page.getByRole("dialog");
  await button(page, "Change name").click();
  await submit(dialog, { "New name": "Zoë" });
  await expect(account(page)).toHaveText("Account: Zoë");
  await expect(button(page, "Change name")).toBeFocused();
  await button(page, "Change password").click();
  await submit(dialog, { "New password": "battery staple", "Current password": "wrong horse" });
  await expect(dialog.getByLabel("Current password")).toHaveAccessibleDescription(/not your current password/);
  await submit(dialog, { "Current password": PASSWORD });
  await expect(dialog).toBeHidden();
  const newSignIn = () => server.call("/sessions", { name: "Zoë", password: "battery staple" });
  await newSignIn();

  await page.getByRole("radio", { name: "Dark" }).check();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");

  await button(page, "Delete account").click();
  await submit(dialog, { "Current password": PASSWORD });
  await expect(dialog.getByLabel("Current password")).toHaveAccessibleDescription(/not your current password/);
  await dialog.getByLabel("Current password").fill("battery staple");
  await expect(dialog.getByRole("alert")).toBeHidden();
  await button(dialog, "Delete for good").click();
  await expect(page.getByText("You are not signed in")).toBeVisible();
  await expect(newSignIn()).rejects.toThrow("WRONG_CREDENTIALS");
  await page.goto(profile);
  await expect(page.getByRole("heading", { name: "No such player" })).toBeVisible();
});

test("notifications arrive live, can be answered, and stay read", async ({ page, server }) => {
  const [ada, zoe] = [await register(server, "Ada"), await register(server, MARKUP_NAME)];
  await signIn(page, ada, "/notifications");
  await expect(page.getByText("Nothing yet")).toBeVisible();
  const bell = page.getByRole("banner").getByRole("link", { name: /^Notifications/ });
  const rows = page.getByRole("list", { name: "Notifications" }).getByRole("listitem");

  await playRated(server, zoe, ada, ada);
  await expect(rows).toContainText([`You won against ${MARKUP_NAME}`, `${MARKUP_NAME} invited you`]);
  // An invitation that has been answered counts as read.
  await expect(bell).toHaveAccessibleName("Notifications, 1 unread");
  await playRated(server, zoe, ada, zoe);
  await expect(rows.first()).toContainText("You lost");
  await expect(bell).toHaveAccessibleName("Notifications, 2 unread");
  await button(rows.first(), "Mark as read").click();
  await expect(bell).toHaveAccessibleName("Notifications, 1 unread");
  await button(page, "Mark all read").click();
  await expect(bell).toHaveAccessibleName("Notifications");

  await invite(server, zoe, ada);
  await page.reload();
  await expect(bell).toHaveAccessibleName("Notifications, 1 unread");
  await expect(button(rows.first(), "Decline")).toBeVisible();
  await expectAccessible(page);
  await button(rows.first(), "Decline").click();
  await expect(rows.first()).toContainText("No result");
  await expect(button(rows, "Accept")).toHaveCount(0);

  const gameId = await invite(server, zoe, ada);
  await page.getByRole("link", { name: "Leaderboards" }).click();
  await expect(page.getByText(`${MARKUP_NAME} invited you to a game.`)).toBeVisible();
  await button(page, "Dismiss").click();
  await bell.click();
  await button(rows.first(), "Accept").click();
  await expect(page).toHaveURL(`/games/${gameId}`);
  await expect(status(page)).toHaveText("X to move");
});
