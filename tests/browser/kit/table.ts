import { expect, type Locator, type Page } from "@playwright/test";

export const cell = (page: Page, square: string) => page.locator(`[role=gridcell][data-square=${square}]`);
export const button = (scope: Page | Locator, name: string | RegExp) =>
  scope.getByRole("button", { name, exact: true });
export const status = (page: Page) => page.locator(".table .status");
export const activity = (page: Page) => page.getByRole("region", { name: "Your activity" });
export const link = (scope: Page | Locator, name: string | RegExp) => scope.getByRole("link", { name, exact: true });
export const moves = (page: Page) => page.getByRole("list", { name: "Moves" }).getByRole("button");

/** Checks what a screen reader would say of a square, after its name: "white king", "X, last move" or "empty". */
export async function expectOn(page: Page, square: string, content: string): Promise<void> {
  await expect(cell(page, square)).toHaveAccessibleName(new RegExp(`^${square}, ${content}`));
}

/** Waits for the user's turn, and puts their mark on a grid. */
export async function place(page: Page, square: string): Promise<void> {
  await expect(status(page)).toHaveText("Your turn");
  await cell(page, square).click();
}

export async function typeMove(page: Page, move: string): Promise<void> {
  await page.getByLabel("Type a move").fill(move);
  await page.keyboard.press("Enter");
}

export async function say(page: Page, text: string): Promise<void> {
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await button(page, "Send").click();
}

/** Goes through one of the dialogs that set up a game. */
export async function setUp(page: Page, opener: string | RegExp, choices: string[]): Promise<void> {
  await button(page, opener).click();
  const dialog = page.getByRole("dialog");
  for (const name of choices) await dialog.getByRole("radio", { name, exact: true }).check();
  await dialog.locator("[type=submit]").click();
  await expect(dialog).toBeHidden();
}

export const gameIdOf = (page: Page) => new URL(page.url()).pathname.replace("/games/", "");
