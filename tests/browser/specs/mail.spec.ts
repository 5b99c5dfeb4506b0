import { test as base, expect, expectAccessible, type Page } from "../kit";
import { Mailbox } from "../kit/mailbox";
import { PASSWORD, register, signIn, submit } from "../kit/people";
import { activity, button, link } from "../kit/table";

const test = base.extend<{ mailbox: Mailbox }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  mailbox: async ({}, use) => {
    const mailbox = await Mailbox.open();
    await use(mailbox);
    await mailbox.close();
  },
  serverFlags: ({ entrance, mailbox }, use) =>
    use(["--public-url", entrance.url, "--smtp-url", mailbox.url, "--mail-from", "Turnhall <mail@example.org>"]),
});

const EMAIL = "ada@example.org";
const account = (page: Page) => button(page, /^Account:/);

test("a player verifies their address, forgets their password and sets a new one", async ({
  page,
  visitor,
  server,
  mailbox,
}) => {
  await page.goto("/register?next=/settings");
  await submit(page, { Name: "Ada", Password: PASSWORD, "Email (optional)": EMAIL });
  await expect(activity(page)).toContainText(`A link to verify ${EMAIL} is on its way.`);
  await expect(page.getByText("Email not verified")).toBeVisible();

  const [verification, phone] = [await mailbox.linkFor(EMAIL), await visitor()];
  await phone.goto(verification);
  await expect(phone).toHaveURL("/verify-email");
  await link(phone.getByRole("main"), "Sign in").click();
  await submit(phone, { "Name or email": "Ada", Password: PASSWORD });
  await expect(phone.getByText(`${EMAIL} is verified.`)).toBeVisible();
  await page.goto(verification);
  await expect(page.getByRole("alert")).toContainText("has been used");
  await expectAccessible(page);
  await link(page.getByRole("main"), "Settings").click();
  await expect(page.getByText("Email verified")).toBeVisible();

  const laptop = await visitor();
  await laptop.goto("/sign-in");
  await link(laptop, "Forgot your password?").click();
  for (const Email of ["nobody@example.org", EMAIL]) {
    await submit(laptop, { Email });
    await expect(laptop.getByRole("alert")).toContainText(`If an account has verified ${Email}`);
  }
  await expectAccessible(laptop);
  const reset = await mailbox.linkFor(EMAIL);
  expect(mailbox.unread).toEqual([]);
  await laptop.goto(reset);
  await expect(laptop).toHaveURL("/reset-password");
  await submit(laptop, { "New password": "short" });
  await expect(laptop.getByLabel("New password")).toHaveAccessibleDescription(/8 to 256/);
  await submit(laptop, { "New password": "battery staple" });
  await expect(account(laptop)).toHaveText("Account: Ada");
  await expect(activity(page)).toContainText("You were signed out");
  await server.call("/sessions", { name: EMAIL, password: "battery staple" });
  await expect(server.call("/sessions", { name: "Ada", password: PASSWORD })).rejects.toThrow("WRONG_CREDENTIALS");

  await page.goto(reset);
  await submit(page, { "New password": "a third password" });
  await expect(page.getByRole("alert")).toContainText("This link has been used");
  await expect(account(page)).toBeHidden();
});

test("a new address gets a link that only its account can use, and a failure to send is told", async ({
  page,
  visitor,
  server,
  mailbox,
}) => {
  await signIn(page, await register(server, "Ada"), "/settings");
  await button(page, "Change email").click();
  await submit(page.getByRole("dialog"), { "New email": EMAIL, "Current password": PASSWORD });
  await expect(page.getByText("A link is on its way")).toBeVisible();
  const first = await mailbox.linkFor(EMAIL);
  await button(page, "Send a new link").click();
  const second = await mailbox.linkFor(EMAIL);
  expect(second).not.toBe(first);
  await expect(page.getByText("A link is on its way")).toBeVisible();

  await mailbox.close();
  await button(page, "Send a new link").click();
  await expect(page.getByRole("alert")).toContainText("The mail could not be sent");

  const tab = await visitor();
  await signIn(tab, await register(server, "Bo"), "/");
  await tab.goto(second);
  await expect(tab.getByRole("alert")).toContainText("is for another account");
  await button(tab, "Use another account").click();
  await link(tab.getByRole("main"), "Sign in").click();
  await submit(tab, { "Name or email": "Ada", Password: PASSWORD });
  await expect(tab.getByText(`${EMAIL} is verified.`)).toBeVisible();
});
