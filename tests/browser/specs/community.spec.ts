import { expect, expectAccessible, test } from "../kit";
import { Game } from "../kit/games";
import { download, PASSWORD, playOut, playRated, register, signIn, submit } from "../kit/people";
import { admin, WITH_ADMIN_KEY } from "../kit/scripts";
import { button, link, say, status } from "../kit/table";

test.use({ serverFlags: WITH_ADMIN_KEY });

const MARKUP = "<b>Zoë</b> &amp;";

test("a player blocks and reports from a game and from a profile, and unblocks", async ({ page, server }) => {
  const [ada, zoe, cy] = [await register(server, "Ada"), await register(server, MARKUP), await register(server, "Cy")];
  const game = await Game.open(server, zoe);
  await game.act(ada, "join");
  await game.act(zoe, "chat", { text: "You are slow" });
  await signIn(page, ada, game.path);
  const [log, dialog] = [page.getByRole("log", { name: "Messages" }), page.getByRole("dialog")];
  await expect(log).toContainText("You are slow");

  await button(page, `Report or block ${MARKUP}`).click();
  await button(dialog, "Block").click();
  await expect(dialog).toContainText(`You have blocked ${MARKUP}.`);
  await button(dialog, "Report…").click();
  await dialog.getByRole("radio", { name: "Spam" }).check();
  await dialog.getByLabel("What happened?").fill("It goes on and on.");
  await expectAccessible(page);
  await button(dialog, "Send report").click();
  await expect(dialog).toContainText("Thank you");
  await button(dialog, "Close").click();
  expect(await admin(server, "/reports")).toMatchObject({
    reports: [{ playerId: zoe.id, reporterId: ada.id, gameId: game.id, reason: "spam", text: "It goes on and on." }],
  });
  await game.act(zoe, "chat", { text: "Still slow" });
  await say(page, "Quiet at last");
  await expect(log).toHaveText("Ada Quiet at last");

  await page.goto(`/players/${cy.id}`);
  await button(page, "Report or block Cy").click();
  await button(dialog, "Block").click();
  await expect(button(dialog, "Unblock")).toBeVisible();
  await button(dialog, "Close").click();
  await page.goto("/settings");
  const blocked = page.getByRole("region", { name: "Blocked players" });
  await expect(blocked.getByRole("link")).toHaveText(["Cy", MARKUP]);
  await button(blocked, `Unblock ${MARKUP}`).click();
  await expect(button(blocked, `Block again ${MARKUP}`)).toBeVisible();
  await page.reload();
  await expect(blocked.getByRole("link")).toHaveText(["Cy"]);
  await page.goto(game.path);
  await expect(log).toContainText("Still slow");
});

test("a player sees a removed message go, and is told of a void, a mute and a ban", async ({ page, server }) => {
  const [ada, bo] = [await register(server, "Ada"), await register(server, "Bo")];
  await playRated(server, ada, bo, ada);
  const game = await Game.open(server, bo, { rated: true });
  await game.act(ada, "join");
  await game.act(bo, "chat", { text: "Rude words" });
  await signIn(page, ada, game.path);
  const log = page.getByRole("log", { name: "Messages" });
  await expect(log).toContainText("Rude words");
  await admin(server, `${game.path}/chat/1/remove`, {});
  await expect(log).toHaveText("No messages yet.");

  await playOut(server, game.id, bo, ada, bo);
  await expect(status(page)).toContainText("won");
  await admin(server, `${game.path}/void`, { reason: "Cheating" });
  await expect(page.getByText("A moderator voided this game")).toBeVisible();

  await admin(server, `/players/${ada.id}/mute`, { reason: MARKUP, duration: "3600s" });
  const muted = new RegExp(`You are muted until .+\\. The reason: ${MARKUP}`);
  await say(page, "Hello");
  await expect(page.getByRole("alert")).toHaveText(muted);
  await page.goto("/settings");
  await expect(page.getByText(muted)).toBeVisible();

  await expect
    .poll(async () => JSON.stringify(await server.call(`/players/${ada.id}/rating-changes`)))
    .toContain('"refund":true');
  await page.goto(`/players/${ada.id}`);
  await expect(link(page, /Voided$/)).toHaveAttribute("href", game.path);
  await page.getByRole("tab", { name: /^Rating changes/ }).click();
  await expect(page.locator(".rated-game")).toContainText([/^Refund.*\+\d+$/, /−\d+$/, /\+\d+$/]);

  await admin(server, `/players/${ada.id}/ban`, { reason: "Threats" });
  await link(page, "Sign in again").click();
  await submit(page, { "Name or email": "Ada", Password: PASSWORD });
  await expect(page.getByRole("alert")).toHaveText("You are banned. The reason: Threats");
});

test("a player who aborts quick matches is told how long to wait", async ({ page, server }) => {
  const ada = await register(server, "Ada");
  const join = (token: string | undefined) =>
    server.call<{ ticket: { id: string } }>("/tickets", { gameType: "chess", timeControl: { initial: "900s" } }, token);
  for (let round = 0; round < 3; round++) {
    const { ticket } = await join(ada.token);
    await join((await server.guest()).token);
    const read = async () =>
      (await server.call<{ ticket: { gameId?: string } }>(`/tickets/${ticket.id}`, undefined, ada.token)).ticket.gameId;
    await expect.poll(read).toBeTruthy();
    await new Game(server, (await read()) ?? "").act(ada, "leave");
  }
  // The last abort is counted a moment after it.
  const tryQueue = () =>
    join(ada.token).then(({ ticket }) => server.call(`/tickets/${ticket.id}`, undefined, ada.token, "DELETE"));
  await expect(() => expect(tryQueue()).rejects.toThrow("QUEUE_COOLDOWN")).toPass();
  await signIn(page, ada, "/");
  await button(page, "15+10 Rapid").click();
  await expect(page.getByRole("alert")).toContainText(/aborted or missed .* until .*\d:\d\d/);
});

test("a player downloads their data as one file", async ({ page, server }) => {
  const [ada, bo] = [await register(server, "Ada"), await register(server, "Bo")];
  await playRated(server, ada, bo, ada);
  const game = await Game.open(server, ada);
  await game.act(ada, "chat", { text: MARKUP });
  await server.call("/players/me/blocks", { playerId: bo.id }, ada.token);
  await signIn(page, ada, "/settings");
  const file = await download(page, "Download my data");
  expect(file.name).toBe("turnhall-data.json");
  expect(JSON.parse(file.text)).toMatchObject({
    player: { id: ada.id, name: "Ada" },
    blocks: [{ playerId: bo.id }],
    ratingChanges: [{ score: 1 }],
    games: [{ id: game.id }, { rated: true }],
    messages: [{ gameId: game.id, message: { text: MARKUP } }],
  });
});

test("only staff fetch the console", async ({ page, server }) => {
  const ada = await register(server, "Ada");
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  const consoleFiles = () => fetched.filter((url) => url.includes("/assets/Console-"));
  await signIn(page, ada, "/console");
  await expect(page.getByRole("heading", { name: "Page not found" })).toBeVisible();
  await expect(link(page, "Console")).toBeHidden();
  expect(consoleFiles()).toEqual([]);

  await admin(server, `/players/${ada.id}/role`, { role: "moderator" }, "PUT");
  await page.goto("/");
  await link(page, "Console").click();
  await expect.poll(consoleFiles).not.toEqual([]);
  const kept = await (await page.request.get("/sw.js")).text();
  expect(kept).toContain("/assets/GamePage-");
  expect(kept).not.toContain("/assets/Console-");
});
