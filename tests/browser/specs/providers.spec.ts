import { test as base, expect, expectAccessible, type Page } from "../kit";
import { PASSWORD, register, signIn, submit } from "../kit/people";
import { type OpenIdProvider, startProvider } from "../kit/provider";
import { button, link } from "../kit/table";

const test = base.extend<{ provider: OpenIdProvider }>({
  provider: async ({ entrance }, use) => {
    const provider = await startProvider(entrance.url);
    await use(provider);
    provider.close();
  },
  serverFlags: ({ entrance, provider }, use) =>
    use(["--public-url", entrance.url, "--oidc-providers", provider.setting]),
  otherSites: ({ provider }, use) => use([provider.url]),
});

const account = (page: Page) => button(page, /^Account:/);

/** Signs in on the provider's page, and gives the address that it sends the browser back to. */
async function allow(page: Page, login: string): Promise<string> {
  await page.getByLabel("Login").fill(login);
  const [request] = await Promise.all([page.waitForRequest(/\/sign-in\/Test\?/), button(page, "Allow").click()]);
  // So that the provider asks again next time.
  await page.context().clearCookies();
  return request.url();
}

async function continueAs(page: Page, login: string): Promise<void> {
  await page.goto("/sign-in?next=/settings");
  await button(page, "Continue with Test").click();
  await allow(page, login);
  await expect(page).toHaveURL("/settings");
  await expect(button(page, "Unlink Test")).toBeVisible();
}

async function profileOf(page: Page): Promise<string | null> {
  await expect(account(page)).toBeVisible();
  return page.locator(".account-menu a", { hasText: "Profile" }).getAttribute("href");
}

test("a provider makes a player once, who needs no password until they set one", async ({ page, visitor, server }) => {
  await continueAs(page, "ada");
  await expect(account(page)).toContainText(/Player \d+/);
  const phone = await visitor();
  await continueAs(phone, "ada");
  expect(await profileOf(phone)).toBe(await profileOf(page));

  await button(page, "Unlink Test").click();
  await expect(page.getByRole("alert")).toContainText("your only way to sign in");
  await expectAccessible(page);
  await button(page, "Change name").click();
  await submit(page.getByRole("dialog"), { "New name": "Ada" });
  await button(page, "Set password").click();
  await submit(page.getByRole("dialog"), { "New password": PASSWORD });
  await expect(button(page, "Change password")).toBeVisible();
  await button(page, "Unlink Test").click();
  await expect(button(page, "Link Test")).toBeVisible();
  await server.call("/sessions", { name: "Ada", password: PASSWORD });

  await expect(account(phone)).toBeHidden();
  await continueAs(phone, "ada");
  expect(await profileOf(phone)).not.toBe(await profileOf(page));
  await button(phone, "Delete account").click();
  await button(phone, "Delete for good").click();
  await expect(phone.getByText("You are not signed in")).toBeVisible();
});

test("a guest and a password account link a provider, but not the same identity", async ({ page, visitor, server }) => {
  await page.goto("/import");
  await page.getByLabel("Games", { exact: true }).fill("1. f3 e5 2. g4 Qh4#");
  await button(page, "Import").click();
  await expect(account(page)).toContainText(/Guest \d+/);
  const guest = await profileOf(page);
  await page.goto("/sign-in");
  await expect(button(page, "Continue with Test")).toBeVisible();
  await continueAs(page, "ada");
  expect(await profileOf(page)).toBe(guest);
  await page.goto("/study");
  await expect(page.getByRole("list", { name: "Study boards" })).toContainText("Checkmate");

  const [bo, tab] = [await register(server, "Bo"), await visitor()];
  await signIn(tab, bo, "/settings");
  const dialog = tab.getByRole("dialog");
  await button(tab, "Link Test").click();
  await submit(dialog, { "Current password": "wrong horse" });
  await expect(dialog.getByRole("alert")).toContainText("not your current password");
  await submit(dialog, { "Current password": PASSWORD });
  await allow(tab, "ada");
  await expect(tab.getByRole("alert")).toHaveText("That sign-in belongs to another account here.");
  await link(tab, "Go back").click();
  await button(tab, "Link Test").click();
  await submit(dialog, { "Current password": PASSWORD });
  await allow(tab, "bo");
  await expect(button(tab, "Unlink Test")).toBeVisible();

  const phone = await visitor();
  await continueAs(phone, "bo");
  await expect(account(phone)).toHaveText("Account: Bo");
});

test("a denied, foreign or reused reply signs nobody in", async ({ page, visitor, server }) => {
  async function expectRefusal(tab: Page, words = "Please start again") {
    await expect(tab.getByRole("alert")).toContainText(words);
    await expect(tab).toHaveURL("/sign-in/Test");
    await expect(account(tab)).toBeHidden();
  }
  async function begin() {
    await page.goto("/sign-in");
    const [request] = await Promise.all([page.waitForRequest(/state=/), button(page, "Continue with Test").click()]);
    await expect(page.getByLabel("Login")).toBeVisible();
    return new URL(request.url()).searchParams.get("state") ?? "";
  }
  /** Another's sign-in, which the provider has allowed and which is not finished. */
  const other = await visitor();
  async function foreignReply() {
    const { url, verifier } = await server.call<{ url: string; verifier: string }>("/sign-in/Test/start", {});
    await other.goto(url);
    const reply = new URL(await allow(other, "eve"));
    await expectRefusal(other);
    return { reply, verifier };
  }

  await begin();
  await button(page, "Deny").click();
  await expectRefusal(page, "did not sign you in");
  await expectAccessible(page);

  const { reply, verifier } = await foreignReply();
  await begin();
  await page.goto(reply.href);
  await expectRefusal(page);
  const [code, state] = ["code", "state"].map((name) => reply.searchParams.get(name));
  const finish = () => server.call("/sign-in/Test/finish", { code, state, verifier });
  await finish();
  await expect(finish()).rejects.toThrow("INVALID_SIGN_IN");

  // With the tab's own state, it is the provider that refuses a used code, or another's.
  for (const wrong of [reply, (await foreignReply()).reply]) {
    wrong.searchParams.set("state", await begin());
    await page.goto(wrong.href);
    await expectRefusal(page);
  }
});
