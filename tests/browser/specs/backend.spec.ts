import { expect, expectAccessible, test } from "../kit";
import { PASSWORD, register, signIn, submit } from "../kit/people";
import { admin, WITH_ADMIN_KEY } from "../kit/scripts";
import { button, link, status } from "../kit/table";

test.use({ serverFlags: WITH_ADMIN_KEY });

const DAILY = { gameType: "tic-tac-toe", timeControl: { perMove: "86400s" } };

test("a slow ticket outlives its page, and can be cancelled or matched", async ({ page, server, visitor }) => {
  const [ada, bo] = [await register(server, "Ada"), await register(server, "Bo")];
  await admin(server, "/queues/daily", DAILY, "PUT");
  await signIn(page, ada, "/");
  await button(page, "Other or no clock").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("radio", { name: "1 day a move" }).check();
  await expect(dialog.getByLabel("Play a bot if nobody comes")).not.toBeChecked();
  await button(dialog, "Find an opponent").click();
  await expect(page.getByText("Waiting for a slow game")).toBeVisible();
  await expect(button(page, "15+10 Rapid")).toBeVisible();
  await expectAccessible(page);
  await page.goto("about:blank");

  const phone = await visitor();
  await signIn(phone, ada, "/");
  await expect(phone.getByText("Chess · 1 day a move · Rated")).toBeVisible();
  await button(phone, "Stop waiting").click();
  await expect(phone.getByText("Waiting for a slow game")).toBeHidden();

  await button(phone, /^daily/).click();
  await expect(phone.getByText("Waiting for a slow game")).toBeVisible();
  await server.call("/tickets", { queue: "daily" }, bo.token);
  await link(phone, "Go to game").click();
  await expect(status(phone)).toBeVisible();
});

test("a named queue is offered, and pairs its own tickets", async ({ page, server }) => {
  await admin(server, "/queues/blitz", { gameType: "gomoku", timeControl: { initial: "180s" }, rated: true }, "PUT");
  await page.goto("/");
  await button(page, "blitz Gomoku · 3+0 · Rated").click();
  await expect(page.getByText("Looking for an opponent")).toBeVisible();
  await page.reload();
  await expect(page.getByText(/Ratings \d+ to \d+/)).toBeVisible();
  await server.call("/tickets", { queue: "blitz" }, (await server.guest()).token);
  await expect(status(page)).toBeVisible();
});

test("an offer in a slow game is told, and leads to the game", async ({ page, server }) => {
  const [ada, bo] = [await register(server, "Ada"), await register(server, "Bo")];
  const seats = [{ playerId: bo.id }, { playerId: ada.id }];
  const { game } = await admin<{ game: { id: string } }>(server, "/games", { ...DAILY, seats });
  await server.call(`/games/${game.id}/moves`, { moveNumber: 1, move: "b2" }, bo.token);
  await server.call(`/games/${game.id}/offers`, { kind: "draw" }, bo.token);
  await signIn(page, ada, "/notifications");
  await link(page, /Bo offered a draw/).click();
  await expect(button(page, "Accept")).toBeVisible();
});

test.describe("with guests and players' tournaments switched off", () => {
  test.use({ serverFlags: [...WITH_ADMIN_KEY, "--sign-ins", "password", "--players-may-create", "games"] });

  test("a visitor is led to sign in, and can enter the site's own tournament", async ({ page, server }) => {
    await register(server, "Ada");
    const request = { name: "Spring cup", gameType: "chess", format: "swiss" };
    const { tournament } = await admin<{ tournament: { id: string } }>(server, "/tournaments", request);
    await page.goto(`/tournaments/${tournament.id}`);
    await expect(page.getByText("This site", { exact: true })).toBeVisible();
    await button(page, "Join").click();
    await expect(page.getByRole("alert")).toContainText("This site has no guests");
    await expectAccessible(page);
    await link(page.getByRole("alert"), "Sign in").click();
    await submit(page, { "Name or email": "Ada", Password: PASSWORD });
    await button(page, "Join").click();
    await expect(page.getByRole("table")).toContainText("Ada");

    await page.goto("/tournaments/new");
    await submit(page, { Name: "My own" });
    await expect(page.getByRole("alert")).toHaveText("That is switched off on this site.");
  });
});
