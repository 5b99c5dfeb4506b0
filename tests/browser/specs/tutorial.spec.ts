import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { test as base, expect, type Page, PROGRAMS } from "../kit";
import { ownBoard as board } from "../kit/scripts";
import { REPOSITORY } from "../kit/server";
import { button, setUp, status } from "../kit/table";

const TURNHALL = resolve(REPOSITORY, PROGRAMS.turnhall);
const TUTORIAL = await readFile(join(REPOSITORY, "docs/tutorial.md"), "utf8");
const example = (file: string) => readFile(join(REPOSITORY, "examples/liars-dice", file), "utf8");

/** Does what the tutorial's code blocks say, in a folder of its own. */
class Reader {
  /** The address of the server that runs now. */
  url = "";
  /** The sections that are still to be followed. */
  readonly sections = TUTORIAL.split(/^## (?:\d+\. )?/m);
  private server: ChildProcess | undefined;

  constructor(private readonly folder: string) {}

  /** Goes on to the end of the section that has this heading. */
  async followThrough(heading: string): Promise<void> {
    const last = this.sections.findIndex((section) => section.startsWith(`${heading}\n`));
    expect(last, `the section "${heading}"`).not.toBe(-1);
    const text = this.sections.splice(0, last + 1).join("");
    for (const [, language, code = ""] of text.matchAll(/^```(\w*)\n(.*?)^```$/gms)) {
      if (language === "sh") for (const line of code.trim().split("\n")) await this.run(line);
      else if (language === "html") await this.save("board.html", code);
      else await this.save("rules.js", edited(await this.read("rules.js"), language, code));
    }
  }

  /** Checks a copy of the game as it is now. A check takes seconds, and the reader can go on meanwhile. */
  checkStage(): Promise<void> {
    const copy = `stage-${this.sections.length}`;
    cpSync(join(this.folder, "liars-dice"), join(this.folder, copy), { recursive: true });
    return this.run(`turnhall game check ${copy}`);
  }

  read(file: string): Promise<string> {
    return readFile(join(this.folder, "liars-dice", file), "utf8");
  }

  save(file: string, text: string): Promise<void> {
    return writeFile(join(this.folder, "liars-dice", file), text);
  }

  async stopServer(): Promise<void> {
    if (this.server?.kill("SIGINT")) await once(this.server, "exit");
  }

  private async run(line: string): Promise<void> {
    const [program, ...words] = line.split(" ");
    if (program === "rm") return rm(join(this.folder, ...words));
    expect(program).toBe("turnhall");
    if (words[0] === "serve") await this.startServer(words);
    else if (words[1] === "dev") await this.startServer([...words, "--no-open"]);
    else await promisify(execFile)(TURNHALL, words, { cwd: this.folder, env: { TURNHALL_SERVER: this.url } });
  }

  private async startServer(words: string[]): Promise<void> {
    await this.stopServer();
    const server = spawn(TURNHALL, [...words, "--listen", "127.0.0.1:0"], { cwd: this.folder, env: {} });
    this.server = server;
    this.url = await new Promise((ready, fail) => {
      let log = "";
      server.stderr.on("data", (chunk) => (log += String(chunk)));
      server.stdout.on("data", (chunk) => {
        const url = /http:\/\/127\.0\.0\.1:\d+/.exec(String(chunk));
        if (url) ready(url[0]);
      });
      server.on("error", fail);
      server.on("exit", () => fail(new Error(`turnhall ${words.join(" ")} ended before it was ready:\n${log}`)));
    });
  }
}

/** A block is a diff, a whole script, or more properties for the end of the script. */
function edited(rules: string, language: string | undefined, code: string): string {
  if (language === "diff") {
    const [before, after] = [/^\+.*\n/gm, /^-.*\n/gm].map((other) => code.replace(other, "").replace(/^./gm, ""));
    expect(rules).toContain(before);
    return rules.replace(before ?? "", () => after ?? "");
  }
  expect(language).toBe("js");
  return code.includes("export default") ? code : rules.replace(/^};\n$(?!.)/ms, () => `\n${code}};\n`);
}

const test = base.extend<{ reader: Reader }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  reader: async ({}, use) => {
    const folder = await mkdtemp(join(tmpdir(), "turnhall-"));
    const reader = new Reader(folder);
    try {
      await reader.followThrough("Start a game");
      await use(reader);
    } finally {
      await reader.stopServer();
      await rm(folder, { recursive: true, force: true });
    }
  },
  baseURL: ({ reader }, use) => use(reader.url),
});

/** Waits until new games get the board as it is saved, and so every earlier save too. */
async function expectLive(reader: Reader): Promise<void> {
  const served = async () => (await fetch(`${reader.url}/v1/game-types/liars-dice`)).json() as Promise<unknown>;
  await expect.poll(served, { intervals: [50] }).toMatchObject({ board: await reader.read("board.html") });
}

async function playOnTheTutorialsBoard(host: Page, guest: Page): Promise<void> {
  await host.goto("/");
  await setUp(host, /^Invite a friend/, ["Liar's dice", "Player 1"]);
  await guest.goto(await host.getByLabel("Invite link").inputValue());
  await button(guest, "Join the game").click();
  const dice = (player: Page) =>
    board(player)
      .getByText(/^Your dice: [1-6](,[1-6]){4}$/)
      .innerText();
  const hands = [await dice(host), await dice(guest)].join(" and ").replaceAll("Your dice: ", "");
  await board(host).getByLabel("Your bid").selectOption("3x4");
  await button(board(host), "Bid").click();
  await expect(board(guest)).toContainText("bid 3x4.");
  await button(board(guest), "Liar!").click();
  await expect(board(host)).toContainText(`All dice: ${hands}`);
  const isTrue = hands.replace(/[^46]/g, "").length >= 3;
  await expect(status(isTrue ? host : guest)).toContainText("You won");
}

test("the tutorial leads from an empty folder to the example, published", async ({ reader, page, visitor }) => {
  await test.step("the workbench plays the game that `new` wrote, on its board", async () => {
    await page.goto("/workbench");
    const seat = (name: string) => board(page.getByRole("region", { name, exact: true }));
    await button(seat("Player 1"), "roll").click();
    await expect(seat("Player 2").getByRole("listitem")).toHaveText(["Player 1: ?", /^Player 2: [1-6]$/]);
    await button(seat("Player 2"), "keep").click();
    await expect(seat("Spectator").getByRole("listitem")).toHaveText([/: [1-6]$/, /: [1-6]$/]);
    await page.goto("about:blank");
  });

  const checks = [reader.checkStage()];
  for (const heading of ["Write the rules", "Keep the dice secret", "Teach the bots"]) {
    await reader.followThrough(heading);
    checks.push(reader.checkStage());
  }
  await reader.followThrough("Draw the board");
  const rules = await reader.read("rules.js");
  const friend = await visitor();
  const playing = test.step("two browsers play on the tutorial's board", async () => {
    expect(rules).toBe(await example("rules.js"));
    await expectLive(reader);
    await playOnTheTutorialsBoard(page, friend);
  });
  await Promise.all([...checks, reader.followThrough("Check it"), playing]);

  await test.step("a rematch has the saved edits: loaded dice, and the example's board", async () => {
    await reader.save("rules.js", rules.replace("random.die(6)", "2"));
    await reader.save("board.html", await example("board.html"));
    await expectLive(reader);
    await button(page, "Rematch").click();
    await button(friend, "Accept").click();
    // The board's frame is replaced meanwhile, which fails an assertion that is waiting inside it.
    const loadedDice = board(page).getByRole("img", { name: "Dice: 2, 2, 2, 2, 2" });
    await expect(() => expect(loadedDice).toHaveCount(1)).toPass({ timeout: 60_000 });
    await expect(board(page).getByRole("img", { name: "Hidden dice: 5" })).toHaveCount(1);
    await board(friend).getByRole("radio", { name: "fours" }).check();
    await button(board(friend), "Bid 1 four").click();
    await expect(board(page)).toContainText("bid 1 four.");
    await board(page).getByRole("radio", { name: "twos" }).check();
    await button(board(page), "More").click();
    await button(board(page), "Bid 3 twos").click();
    await button(board(friend), "Liar!").click();
    await expect(board(page).getByRole("img", { name: "Dice: 2, 2, 2, 2, 2" })).toHaveCount(2);
    await expect(board(page)).toContainText("You bid 3 twos. The table has 10. You won.");
    await expect(status(page)).toContainText("You won");
  });

  // They would complain of the server that stops.
  await Promise.all([page.close(), friend.close()]);
  await reader.save("rules.js", rules);
  await reader.followThrough("Next");
  expect(reader.sections).toEqual([]);
  await expectLive(reader);
});
