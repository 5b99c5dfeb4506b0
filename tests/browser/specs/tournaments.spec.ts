import { expect, expectAccessible, type Page, type Server, test } from "../kit";
import { download, expectRows, type Person, playOut, register, signIn } from "../kit/people";
import { activity, button, link, status } from "../kit/table";

const MARKUP = "<i>Friday</i> &amp; cup";

/** With a day for each move, nobody forfeits on a slow machine. */
const SETTINGS = { name: MARKUP, gameType: "tic-tac-toe", timeControl: { perMove: "86400s" } };

interface Board {
  entrants: { playerId: string }[];
  gameIds?: string[];
  result?: string;
}

/** A tournament, as those without a browser take part in it. */
class Tournament {
  constructor(
    private readonly server: Server,
    private readonly organiser: Person,
    readonly id: string,
    readonly inviteCode = "",
  ) {}

  static async create(server: Server, organiser: Person, settings: object): Promise<Tournament> {
    type Reply = { tournament: { id: string; inviteCode?: string } };
    const { tournament } = await server.call<Reply>("/tournaments", { ...SETTINGS, ...settings }, organiser.token);
    return new Tournament(server, organiser, tournament.id, tournament.inviteCode);
  }

  async enter(names: string[]): Promise<Person[]> {
    const people = await Promise.all(names.map((name) => register(this.server, name)));
    const request = { inviteCode: this.inviteCode };
    for (const { token } of people) await this.server.call(`/tournaments/${this.id}/join`, request, token);
    return people;
  }

  start() {
    return this.server.call(`/tournaments/${this.id}/start`, {}, this.organiser.token);
  }

  async remove({ id }: Person): Promise<void> {
    type Reply = { standings: [{ entrantId: string }] };
    const route = `/tournaments/${this.id}`;
    const { standings } = await this.server.call<Reply>(`${route}/standings?playerId=${id}`);
    await this.server.call(`${route}/withdraw`, { entrantId: standings[0].entrantId }, this.organiser.token);
  }

  /** Waits for a board of a round to have this many games, and gives the last. */
  async game(round: number, board: number, games = 1): Promise<string> {
    const gameIds = async () => (await this.boards(round))[board - 1]?.gameIds ?? [];
    await expect.poll(gameIds).toHaveLength(games);
    return (await gameIds()).at(-1) ?? "";
  }

  async boards(round: number): Promise<Board[]> {
    const route = `/tournaments/${this.id}/boards?round=${round}`;
    return (await this.server.call<{ boards?: Board[] }>(route, undefined, this.organiser.token)).boards ?? [];
  }

  /** Plays a round, in which each of `field` beats all who come after. Whoever has a browser must be taken to the game. */
  async play(round: number, field: Person[]): Promise<void> {
    const isReady = (boards: Board[]) => boards.length > 0 && boards.every((it) => it.result || it.gameIds?.length);
    await expect.poll(async () => isReady(await this.boards(round))).toBe(true);
    for (const { entrants, gameIds: [gameId] = [] } of await this.boards(round)) {
      const [x, o] = entrants.map(({ playerId }) => field.find(({ id }) => id === playerId));
      if (!gameId || !x || !o) continue;
      const page = x.page ?? o.page;
      if (page) await expect(page).toHaveURL(`/games/${gameId}`);
      await playOut(
        this.server,
        gameId,
        x,
        o,
        field.find((it) => it === x || it === o),
      );
    }
  }
}

const headline = (page: Page, name: string | RegExp) => page.getByRole("heading", { level: 2, name });

test("a round robin runs from its form to its cross table, with a spectator", async ({ page, server, visitor }) => {
  const ada = { ...(await register(server, "Ada")), page };
  await signIn(page, ada, "/tournaments");
  await expect(page.getByText("None is open")).toBeVisible();
  await page.getByRole("link", { name: "Create" }).click();
  await page.getByLabel("Name").fill(MARKUP);
  for (const name of ["Round robin", "Tic-tac-toe", "1 day a move"]) await page.getByRole("radio", { name }).check();
  await page.getByLabel("Break between rounds").selectOption("None");
  await page.getByLabel("Start time").fill("2999-01-01T12:00");
  await button(page, "Create tournament").click();
  await expect(page.getByLabel("Start time")).toHaveAccessibleDescription(/within a year/);
  await expect(page.getByLabel("Start time")).toBeFocused();
  await page.getByText("More options").click();
  await expectAccessible(page);
  await page.getByLabel("Start time").clear();
  await button(page, "Create tournament").click();

  await expect(page.getByRole("heading", { level: 1 })).toHaveText(MARKUP);
  await button(page, "Start now").click();
  await expect(page.getByRole("alert")).toContainText("at least 2 players");
  await button(page, "Add bot").click();
  await expect(page.getByRole("alert")).toBeHidden();
  await button(page, "Add bot").click();
  await expectRows(page, ["1 Ada 1500", "2 Medium bot 1", "3 Medium bot 2"]);
  for (const name of ["Medium bot 2", "Medium bot"]) {
    await button(page, `Remove ${name}`).click();
    await button(page.getByRole("dialog"), "Remove").click();
  }
  await expectRows(page, ["1 Ada 1500"]);
  const event = new Tournament(server, ada, page.url().split("/").at(-1) ?? "");
  const field = [ada, ...(await event.enter(["Bo", "Cy", "<b>Di</b>"]))];
  await expectRows(page, ["1 Ada 1500", "2 Bo 1500", "3 Cy 1500", "4 <b>Di</b> 1500"]);

  const spectator = await visitor();
  await spectator.goto("/tournaments");
  await spectator.getByRole("region", { name: "Open for entries" }).getByRole("link", { name: MARKUP }).click();
  await button(page, "Start now").click();
  for (const round of [1, 2, 3]) {
    await expect(headline(spectator, `Round ${round} in play`)).toBeVisible();
    await event.play(round, field);
    await expect(spectator.getByRole("row", { name: "Ada" }).getByRole("cell").nth(1)).toHaveText(String(round));
  }
  await expect(spectator.getByRole("list", { name: "Winners" }).getByRole("link")).toHaveText(["Ada", "Bo", "Cy"]);

  await page.getByRole("link", { name: "Back to the tournament" }).click();
  await expect(page.getByText("You finished #1.")).toBeVisible();
  await page.getByRole("tab", { name: "Cross table" }).click();
  await page.reload();
  await expectRows(page, ["1 Ada 3 1 1 1", "2 Bo 2 0 1 1", "3 Cy 1 0 0 1", "4 <b>Di</b> 0 0 0 0"]);
  await expectAccessible(page);
  expect((await download(page, "Games")).text.match(/\[Result /g)).toHaveLength(6);
  expect((await download(page, "Results (TRF)")).text).toMatch(/^001 +1 +Ada .* 3\.0 /m);
});

test("a Swiss takes a late entry and a withdrawal, counts down a break, and is cancelled", async ({ page, server }) => {
  const organiser = await register(server, "Ola");
  const settings = { format: "swiss", rounds: 3, roundBreak: "1800s", lateEntry: true, halfPointBye: true };
  const event = await Tournament.create(server, organiser, settings);
  const field = await event.enter(["Ada", "Bo", "Cy", "Di", "Eve"]);
  await event.start();
  await event.play(1, field);

  await page.goto(`/tournaments/${event.id}?view=rounds`);
  await expect(headline(page, /^Round 2: starting in \d+:\d\d/)).toBeVisible();
  await expect(page.locator("tbody tr")).toHaveText([/Ada.*Cy|Cy.*Ada/, /Bo.*Di|Di.*Bo/, /EveBye/]);
  await button(page, "Join").click();
  await expect(button(page, "Withdraw")).toBeFocused();
  await page.getByRole("tab", { name: "Cross table" }).click();
  await expect(page.getByRole("row", { name: "Guest" }).getByRole("cell")).toHaveText(["½", "½ bye"]);

  await button(page, "Withdraw").click();
  await button(page.getByRole("dialog"), "Withdraw").click();
  await page.getByRole("tab", { name: "Standings" }).click();
  await expect(page.getByRole("row", { name: "Guest" })).toContainText("Withdrew");
  await expectAccessible(page);

  await signIn(page, organiser, `/tournaments/${event.id}`);
  await button(page, "Cancel tournament").click();
  await button(page.getByRole("dialog"), "Cancel tournament").click();
  await expect(page.getByText("The organiser called it off.")).toBeVisible();
});

test("a double click on Join enters once, and one who is removed stays out until let back", async ({
  page,
  server,
  visitor,
}) => {
  const [organiser, ada] = [await register(server, "Ola"), await register(server, "Ada")];
  const event = await Tournament.create(server, organiser, { format: "swiss" });
  await signIn(page, ada, `/tournaments/${event.id}`);
  // The second click comes once the button has changed, as it does on a quick network.
  await button(page, "Join").click();
  await button(page, "Withdraw").click();
  await button(page.getByRole("dialog"), "Go back").click();
  await expectRows(page, ["1 Ada 1500"]);

  await event.remove(ada);
  await expect(page.getByText("The organiser removed you from this tournament.")).toBeVisible();
  await expect(button(page, "Join")).toBeHidden();
  const desk = await visitor();
  await signIn(desk, organiser, `/tournaments/${event.id}`);
  await expect(desk.getByRole("list", { name: "Removed players" })).toContainText("Ada");
  await expectAccessible(desk);
  await button(desk, "Let back").click();
  await button(page, "Join").dblclick();
  await expectRows(desk, ["1 Ada 1500"]);
});

test("a start time that passes while the form is open makes no tournament", async ({ page }) => {
  await page.clock.install();
  await page.goto("/tournaments/new");
  await page.getByLabel("Name").fill("Soon");
  const inThreeMinutes = await page.evaluate(() => {
    const now = new Date();
    return new Date(now.getTime() + (3 - now.getTimezoneOffset()) * 60_000).toISOString().slice(0, 16);
  });
  await page.getByLabel("Start time").fill(inThreeMinutes);
  await expect(page.getByRole("alert")).toBeHidden();
  await page.clock.fastForward("03:00");
  await expect(page.getByLabel("Start time")).toHaveAccessibleDescription(/at least a minute from now/);
  await button(page, "Create tournament").click();
  await expect(page.getByLabel("Start time")).toBeFocused();
  await expect(page).toHaveURL("/tournaments/new");
});

test("the list follows a Swiss that is started with fewer rounds", async ({ page, server, visitor }) => {
  const spectator = await visitor();
  await spectator.goto("/tournaments");
  await expect(spectator.getByText("None is open")).toBeVisible();
  const organiser = await register(server, "Ola");
  const event = await Tournament.create(server, organiser, { format: "swiss", rounds: 7 });
  await event.enter(["Ada", "Bo", "Cy", "Di"]);
  await expect(spectator.getByRole("region", { name: "Open for entries" })).toContainText("4 players");

  await signIn(page, organiser, `/tournaments/${event.id}`);
  await button(page, "Start now").click();
  await button(page.getByRole("dialog"), "Start with 3 rounds").click();
  await expect(headline(page, "Round 1 in play")).toBeVisible();
  await expect(spectator.getByRole("region", { name: "Being played" })).toContainText("Round 1 of 3");
  await expect(spectator.getByText("None is open")).toBeVisible();
});

test("a knockout tells of a bye and a replay, ranks by rounds, and gives medals only for play", async ({
  page,
  server,
}) => {
  const event = await Tournament.create(server, await register(server, "Ola"), { format: "knockout" });
  const [ada, bo, cy] = (await event.enter(["Ada", "Bo", "Cy"])) as [Person, Person, Person];
  const path = `/tournaments/${event.id}?view=standings`;
  await event.start();
  await signIn(page, ada, path);
  await expect(page.getByText("You have a bye this round.")).toBeVisible();

  await playOut(server, await event.game(1, 2), bo, cy);
  await playOut(server, await event.game(1, 2, 2), cy, bo, bo);
  const final = await event.game(2, 1);
  await expect(page).toHaveURL(`/games/${final}`);
  await playOut(server, final, ada, bo);
  await expect(page).toHaveURL(`/games/${await event.game(2, 1, 2)}`);
  await page.goBack();
  await page.goBack();
  await expect(page.getByText("Your match is being replayed: game 2 is on.")).toBeVisible();
  await expectRows(page, ["1 Ada 1500 Final", "1 Bo 1500 Final", "3 Cy 1500 Out Semi-finals"]);

  await event.remove(ada);
  await expect(page.getByText("The organiser removed you from this tournament.")).toBeVisible();
  await expectRows(page, ["1 Bo 1500 Winner", "2 Ada 1500 Removed Final", "3 Cy 1500 Semi-finals"]);
  await expect(page.getByRole("list", { name: "Winners" }).getByRole("link")).toHaveText(["Bo", "Cy"]);
  await expect(page.locator("tbody").locator(".gold, .silver, .bronze")).toHaveText(["1", "3"]);
});

test("a game names its event, round and bot, and news reaches an entrant on any page", async ({ page, server }) => {
  const [organiser, ada] = [await register(server, "Olga"), await register(server, "Ada")];
  async function withTwoBots(name: string, format: string): Promise<Tournament> {
    const event = await Tournament.create(server, organiser, { name, format, roundBreak: "3600s" });
    await server.call(`/tournaments/${event.id}/join`, {}, ada.token);
    for (const bot of ["easy", "easy"]) await server.call(`/tournaments/${event.id}/join`, { bot }, organiser.token);
    return event;
  }
  await signIn(page, ada, "/leaderboards");

  const cup = await withTwoBots("Cup", "knockout");
  await cup.start();
  await expect(activity(page)).toContainText("You have a bye in this round of Cup.");
  await server.call(`/tournaments/${cup.id}/cancel`, {}, organiser.token);
  await expect(activity(page)).toHaveText("Cup was cancelled.View");

  const league = await withTwoBots("League", "swiss");
  await league.start();
  await expect(link(page, "League · Round 1")).toBeVisible();
  await expect(page.getByRole("group").getByText(/^Easy bot [12]$/)).toBeVisible();
  await league.remove(ada);
  await expect(activity(page)).toContainText("The organiser removed you from League.");
  await expect(status(page)).toContainText("Forfeit");
});

test("a tournament in which nobody played has no medals", async ({ page, server }) => {
  const event = await Tournament.create(server, await register(server, "Ola"), { format: "round-robin" });
  const [ada] = (await event.enter(["Ada", "Bo"])) as [Person];
  await event.start();
  await server.call(`/games/${await event.game(1, 1)}/leave`, {}, ada.token);
  await page.goto(`/tournaments/${event.id}`);
  await expect(headline(page, "Final result")).toBeVisible();
  await expect(page.locator("tbody tr")).toHaveCount(2);
  await expect(page.locator(".gold, .silver, .bronze")).toHaveCount(0);
});

test("a spectator of a private tournament can go to a game and back", async ({ page, server }) => {
  const event = await Tournament.create(server, await register(server, "Ola"), { format: "knockout", private: true });
  const field = await event.enter(["Ada", "Bo"]);
  await event.start();
  await page.goto(`/tournaments/${event.id}?invite=${event.inviteCode}`);
  await page.getByRole("link", { name: "Watch" }).click();
  await event.play(1, field);
  await page.getByRole("link", { name: "Back to the tournament" }).click();
  await expect(headline(page, "Final result")).toBeVisible();
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test("a private knockout admits by its link, and draws its bracket", async ({ page, server }) => {
    const event = await Tournament.create(server, await register(server, "Ola"), { format: "knockout", private: true });
    const seeds = await event.enter(["Ada", "Bo", "Cy", "Di"]);
    const eve = { ...(await register(server, "Eve")), page };
    await signIn(page, eve, `/tournaments/${event.id}`);
    await expect(page.getByRole("heading", { name: "This tournament is private" })).toBeVisible();
    await page.goto(`/tournaments/${event.id}?invite=${event.inviteCode}`);
    await button(page, "Join").tap();
    await expect(page.getByText("You have joined.")).toBeVisible();
    // The call to a game reaches a player on any page.
    await page.getByRole("link", { name: "Leaderboards" }).tap();

    const field = seeds.toSpliced(1, 0, eve);
    await event.start();
    await event.play(1, field);
    await event.play(2, field);
    await page.getByRole("link", { name: "Back to the tournament" }).tap();
    await expect(page.getByText("You are out.")).toBeVisible();
    const expectMatches = (name: string, matches: RegExp[]) =>
      expect(page.getByRole("list", { name, exact: true }).getByRole("listitem")).toHaveText(matches);
    await expectMatches("Quarter-finals", [/Ada.*Bye/, /Di.*Eve wins|Eve wins.*Di/, /Bo.*Bye/, /Cy.*Bye/]);
    await expectMatches("Semi-finals", [/Ada wins.*Eve/, /Bo wins.*Cy/]);
    await expectMatches("Final", [/Ada.*Bo.*Watch/]);
    await event.play(3, field);
    await expectMatches("Final", [/Ada wins.*Bo.*View game/]);
    await expectAccessible(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});
