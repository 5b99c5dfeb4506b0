import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Locator } from "@playwright/test";
import { expect, expectAccessible, type Page, type Server, test } from "../kit";
import { Game } from "../kit/games";
import { PASSWORD, type Person, playRated, register, signIn } from "../kit/people";
import { admin, gameFile, publish, WITH_ADMIN_KEY } from "../kit/scripts";
import { button, expectOn, link, moves, say } from "../kit/table";

test.use({ serverFlags: WITH_ADMIN_KEY });

const MARKUP = '<img src="x" onerror="alert(1)"> <b>loser</b>';

async function appoint(server: Server, name: string, role: string): Promise<Person> {
  const person = await register(server, name);
  await admin(server, `/players/${person.id}/role`, { role }, "PUT");
  return person;
}

const card = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const row = (scope: Page | Locator, hasText: string | RegExp) => scope.locator("tbody tr").filter({ hasText });
const sections = (page: Page) => page.getByRole("navigation", { name: "Console" });
const open = (page: Page, section: string) => link(sections(page), section).click();

/** Presses an action's button, answers its questions, and confirms. `told` is what the dialog says afterwards. */
async function act(scope: Locator, name: string, answers: Record<string, string> = {}, told?: string) {
  await button(scope, name).click();
  const dialog = scope.page().getByRole("dialog");
  for (const [label, value] of Object.entries(answers)) {
    const field = dialog.getByLabel(label, { exact: true });
    await (["For", "Role"].includes(label) ? field.selectOption({ label: value }) : field.fill(value));
  }
  await button(dialog, name).click();
  if (told) {
    await expect(dialog).toContainText(told);
    await button(dialog, "Done").click();
  }
  await expect(dialog).toBeHidden();
}

/** For what the server does after its reply. */
async function refreshUntil(page: Page, check: Locator, text: string | RegExp) {
  await expect(async () => {
    await button(page, "Refresh").click();
    await expect(check).toContainText(text, { timeout: 1000, useInnerText: true });
  }).toPass({ timeout: 30_000 });
}

test("a player's report leads to a mute, which the audit log shows", async ({ page, server, visitor }) => {
  const [ada, troll] = [await register(server, "Ada"), await register(server, "Troll")];
  const mod = await appoint(server, "Mo", "moderator");
  const game = await Game.open(server, ada, { private: true });
  await game.act(troll, "join", { inviteCode: game.inviteCode });
  const [adas, trolls] = [await visitor(), await visitor()];
  await signIn(adas, ada, game.path);
  await signIn(trolls, troll, game.path);
  await say(adas, "Good luck");
  await expect(trolls.getByRole("log")).toContainText("Good luck");
  await say(trolls, MARKUP);
  await expect(adas.getByRole("log")).toContainText(MARKUP);

  await button(adas, "Report or block Troll").click();
  await button(adas, /^Report…/).click();
  await adas.getByRole("radio", { name: "Abuse" }).check();
  await adas.getByLabel("What happened?").fill("He is <i>rude</i>");
  await button(adas, "Send report").click();
  await expect(adas.getByRole("dialog")).toContainText("Thank you");
  await adas.keyboard.press("Escape");

  await signIn(page, mod, "/");
  await link(page, "Console").click();
  await link(row(page, "He is <i>rude</i>"), "Abuse").click();
  await expect(card(page, "Complaint")).toContainText("He is <i>rude</i>");
  await expect(row(page, MARKUP)).toContainText("Reported");
  await expect(row(page, "Good luck")).not.toContainText("Reported");
  await expect(page.getByRole("main").locator("img, b, i")).toHaveCount(0);

  await act(card(page, "Reported player"), "Mute", { Reason: "Insults", For: "7 days" });
  await expect(card(page, "Reported player")).toContainText("Insults (ends in 7 days)");
  await expectAccessible(page);
  await say(trolls, "And another thing");
  await expect(trolls.getByText(/You are muted.*Insults/)).toBeVisible();

  await act(row(page, MARKUP), "Remove", {}, "The report keeps its copy");
  await expect(adas.getByRole("log")).toHaveText("Ada Good luck");
  await act(card(page, "Complaint"), "Resolve", { Note: "Muted for a week" });
  await expect(card(page, "Complaint")).toContainText("Muted for a week");
  await open(page, "Reports");
  await expect(page.getByText("No open reports")).toBeVisible();
  await page.getByLabel("Show").selectOption("Resolved");
  await expect(row(page, "Troll")).toContainText("Resolved");

  await open(page, "Audit log");
  await expect(page.locator("tbody tr")).toHaveText([
    /Mo\s*Resolve report.*OK/,
    /Mo\s*Remove chat message\s*Troll.*OK/,
    /Mo\s*Mute player\s*Troll.*Reason: Insults.*OK/,
  ]);
  await page.getByLabel("By", { exact: true }).selectOption("The admin key");
  await expect(page.locator("tbody tr")).toHaveText([/The admin key\s*Set role\s*Mo/]);
  await expectAccessible(page);
});

test("only staff load the console's code, and it goes with the role", async ({ page, server }) => {
  const ada = await register(server, "Ada");
  const scripts = new Set<string>();
  page.on("request", (request) => {
    if (request.url().endsWith(".js")) scripts.add(request.url());
  });
  async function hasConsole() {
    const texts = await Promise.all(Array.from(scripts, async (url) => (await fetch(url)).text()));
    return texts.some((text) => text.includes("No open reports"));
  }

  await signIn(page, ada, "/console/reports");
  await expect(page).toHaveTitle("Page not found · Turnhall");
  await expect(link(page, "Console")).toHaveCount(0);
  expect(await hasConsole()).toBe(false);

  await admin(server, `/players/${ada.id}/role`, { role: "moderator" }, "PUT");
  await page.reload();
  await expect(page.getByText("No open reports")).toBeVisible();
  expect(await hasConsole()).toBe(true);

  await admin(server, `/players/${ada.id}/role`, { role: "" }, "PUT");
  await button(page, "Refresh").click();
  await expect(page).toHaveTitle("Page not found · Turnhall");
});

test("voiding gives ratings back, even after the cheat has deleted their account", async ({ page, server }) => {
  const [ada, cheat] = [await register(server, "Ada"), await register(server, "Cheat")];
  await playRated(server, ada, await register(server, "Bo"), ada);
  type Reply = { player: { ratings: { rating: number }[] } };
  const earned = String((await server.call<Reply>(`/players/${ada.id}`)).player.ratings[0]?.rating);
  await playRated(server, cheat, ada, cheat);
  await signIn(page, await appoint(server, "Mo", "moderator"), "/console/players");
  await page.getByLabel("Name, email or id").fill("ad");
  await button(page, "Search").click();
  await link(page, "Ada").click();
  const rating = card(page, "Ratings").locator("[data-heading=Rating]");
  await expect(rating).toHaveText(/^14\d\d$/);
  await expectAccessible(page);

  await link(row(card(page, "Games"), "Cheat"), /^Tic-tac-toe/).click();
  await expectOn(page, "a3", "X");
  await moves(page).first().click();
  await expectOn(page, "a3", "empty");
  await act(card(page, "About"), "Void", { Reason: "Engine use" });
  await expect(row(card(page, "Done to it"), "Void game")).toContainText("Engine use");
  await expect(button(page, "Void")).toHaveCount(0);
  await expectAccessible(page);
  await link(card(page, "About"), "Ada").click();
  await refreshUntil(page, rating, earned);

  await playRated(server, cheat, ada, cheat);
  await refreshUntil(page, rating, /^14\d\d$/);
  await server.call("/players/me", { currentPassword: PASSWORD }, cheat.token, "DELETE");
  await page.goto(`/console/players/${cheat.id}`);
  await expect(page).toHaveTitle("Deleted player · Turnhall");
  await act(card(page, "Account"), "Void all games", {}, "The server is going through");
  await link(card(page, "Games"), "Ada").first().click();
  await refreshUntil(page, rating, earned);
});

test("a moderator bans, renames, aborts and cancels, but cannot act on staff", async ({ page, server }) => {
  const [ada, rude] = [await register(server, "Ada"), await register(server, "Rude")];
  await appoint(server, "Root", "admin");
  await signIn(page, await appoint(server, "Mo", "moderator"), `/console/players/${rude.id}`);
  const account = card(page, "Account");
  await act(account, "Rename", { "New name": "Polite" });
  await expect(page).toHaveTitle("Polite · Turnhall");
  await expect(button(account, /Set role|Reset password/)).toHaveCount(0);
  const logIn = () => server.call("/sessions", { name: "Polite", password: PASSWORD });
  await act(account, "Ban", { Reason: "Threats", For: "Until it is lifted" });
  await expect(account).toContainText("Threats (until it is lifted)");
  await expect(logIn()).rejects.toThrow("PLAYER_BANNED");
  await act(account, "Unban");
  await logIn();

  const game = await Game.open(server, ada, { private: true });
  await game.act(await server.guest(), "join", { inviteCode: game.inviteCode });
  await open(page, "Games");
  await page.getByLabel("State").selectOption("Live");
  await link(row(page, "Private"), /^Tic-tac-toe/).click();
  await act(card(page, "About"), "Abort");
  await expect(card(page, "About")).toContainText("Called off");

  const cup = { name: "<b>Cup</b>", gameType: "chess", format: "swiss", private: true };
  const { tournament } = await server.call<{ tournament: { id: string } }>("/tournaments", cup, ada.token);
  await open(page, "Tournaments");
  await page.getByLabel("Any tournament’s id").fill(tournament.id);
  await button(page, "Open").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<b>Cup</b>");
  await act(card(page, "About"), "Cancel the tournament");
  await expect(card(page, "About")).toContainText("Cancelled");

  await open(page, "Staff");
  await link(page, "Root").click();
  await expect(account).toContainText("Only an admin can act on staff.");
  await expect(account.getByRole("button")).toHaveCount(0);

  await expect(sections(page).getByRole("link")).toHaveText([
    "Reports",
    "Players",
    "Games",
    "Tournaments",
    "Staff",
    "Audit log",
  ]);
  for (const path of ["/console/webhooks", "/console/game-types"]) {
    await page.goto(path);
    await expect(page).toHaveTitle("Page not found · Turnhall");
  }
});

test("a long list comes a page at a time", async ({ page, server }) => {
  const mod = await appoint(server, "Mo", "moderator");
  for (let edit = 0; edit < 10; edit++) await admin(server, `/players/${mod.id}`, { name: "Mo" }, "PATCH");
  await signIn(page, mod, `/console/players/${mod.id}`);
  const entries = card(page, "Done to them");
  await expect(entries.locator("tbody tr")).toHaveCount(10);
  await button(entries, "Show more").click();
  await expect(entries.locator("tbody tr").nth(10)).toContainText("Set role");
  await expect(button(entries, "Show more")).toHaveCount(0);
});

test("an admin runs game types, webhooks, roles and passwords", async ({ page, server }) => {
  let status = 500;
  const receiver = createServer((_, response) => response.writeHead(status).end()).listen(0, "127.0.0.1");
  await once(receiver, "listening");
  try {
    const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/hook`;
    await signIn(page, await appoint(server, "Root", "admin"), "/console/reports");
    await admin(server, "/webhooks", { url });
    const ada = await register(server, "Ada");
    await open(page, "Webhooks");
    await link(page, url).click();
    await refreshUntil(page, card(page, "Failures"), "player.created");
    await expectAccessible(page);
    status = 200;
    await act(card(page, "About"), "Replay", {}, "being sent");
    await refreshUntil(page, card(page, "Failures"), "No failures");
    await act(card(page, "About"), "Delete");
    await expect(page.getByText("No webhooks")).toBeVisible();

    await publish(server, "high-die");
    await admin(server, "/game-types", { source: `${gameFile("high-die.js")}\n// Changed.` });
    await open(page, "Game types");
    const [versions, states] = [page.locator("tbody tr"), page.locator("[data-heading=State]")];
    await expect(states).toHaveText(["Active", ""]);
    await act(versions.last(), "Activate");
    await expect(states).toHaveText(["", "Active"]);
    await act(versions.last(), "Retire");
    await expect(states).toHaveText(["", "Retired"]);

    await page.goto(`/console/players/${ada.id}`);
    await act(card(page, "Account"), "Reset password", { "New password": "battery staple" }, "The password is set");
    await server.call("/sessions", { name: "Ada", password: "battery staple" });
    await act(card(page, "Account"), "Set role", { Role: "Moderator" });
    await open(page, "Staff");
    await expect(row(page, "Ada")).toContainText("Moderator");
  } finally {
    receiver.close().closeAllConnections();
  }
});
