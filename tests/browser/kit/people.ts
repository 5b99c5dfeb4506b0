import { readFile } from "node:fs/promises";
import { expect, type Locator, type Page } from "@playwright/test";
import type { Server } from "./server";
import { button, place } from "./table";

export const PASSWORD = "correct horse";

/** A player, and whether they act through a browser or through the API. */
export interface Person {
  id: string;
  name: string;
  token?: string;
  page?: Page;
}

export async function register(server: Server, name: string): Promise<Person> {
  type Reply = { player: { id: string }; session: { accessToken: string } };
  const { player, session } = await server.call<Reply>("/players", { name, password: PASSWORD });
  return { id: player.id, name, token: session.accessToken };
}

/** Types into the fields that have these labels, and sends their form from the keyboard. */
export async function submit(scope: Page | Locator, values: Record<string, string>): Promise<void> {
  const fields = Object.entries(values).map(
    ([label, value]) => [scope.getByLabel(label, { exact: true }), value] as const,
  );
  for (const [field, value] of fields) await field.fill(value);
  await fields.at(-1)?.[0].press("Enter");
}

/** Signs in, and arrives at `path`. */
export async function signIn(page: Page, { name }: Person, path: string): Promise<void> {
  await page.goto(`/sign-in?next=${encodeURIComponent(path)}`);
  // Key by key, since React does not hear how `fill` sets a value in Firefox.
  await page.getByLabel("Name or email").pressSequentially(name);
  await page.getByLabel("Password").pressSequentially(PASSWORD);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(path);
}

/** Whole games of tic-tac-toe, by their winner. */
const MOVES = {
  x: ["a1", "b1", "a2", "b2", "a3"],
  o: ["a1", "b1", "a2", "b2", "c3", "b3"],
  nobody: ["a1", "b2", "a2", "a3", "c1", "b1", "b3", "c2", "c3"],
};

/** Plays a game of tic-tac-toe to its end. Without a winner it is drawn. */
export async function playOut(server: Server, gameId: string, x: Person, o: Person, winner?: Person): Promise<void> {
  const played = async () =>
    (await server.call<{ game: { moves?: unknown[] } }>(`/games/${gameId}`, undefined, x.token ?? o.token)).game.moves;
  for (const [index, move] of MOVES[winner === x ? "x" : winner === o ? "o" : "nobody"].entries()) {
    const { page, token } = index % 2 === 0 ? x : o;
    if (page) {
      await place(page, move);
      await expect.poll(played).toHaveLength(index + 1);
    } else {
      await server.call(`/games/${gameId}/moves`, { moveNumber: index + 1, move }, token);
    }
  }
}

/** Opens a rated game of tic-tac-toe with a seat kept for the guest, and gives its id. */
export async function invite(server: Server, host: Person, guest: Person): Promise<string> {
  const request = { gameType: "tic-tac-toe", rated: true, seats: [{ playerId: "me" }, { playerId: guest.id }] };
  return (await server.call<{ game: { id: string } }>("/games", request, host.token)).game.id;
}

/** Plays a rated game, and waits for both ratings to follow it. */
export async function playRated(server: Server, x: Person, o: Person, winner?: Person): Promise<void> {
  const gameId = await invite(server, x, o);
  await server.call(`/games/${gameId}/join`, {}, o.token);
  await playOut(server, gameId, x, o, winner);
  for (const { id } of [x, o]) {
    await expect.poll(async () => JSON.stringify(await server.call(`/players/${id}/rating-changes`))).toContain(gameId);
  }
}

/** Presses a button, and reads the file that it saves. */
export async function download(page: Page, name: string): Promise<{ name: string; text: string }> {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
}

/** Checks a table's body, row by row. Each row is the text of its cells, with a space between them. */
export async function expectRows(scope: Page | Locator, rows: string[]): Promise<void> {
  await expect(scope.locator("tbody tr")).toHaveText(rows, { useInnerText: true });
}
