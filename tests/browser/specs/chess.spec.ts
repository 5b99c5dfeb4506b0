import { readFile } from "node:fs/promises";
import { expect, expectAccessible, type Page, test } from "../kit";
import { button, cell, expectOn, gameIdOf, moves, place, setUp, status, typeMove } from "../kit/table";

async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

test("chess is played by drag, click, keyboard and typing, with castling and promotion", async ({ page }) => {
  await page.goto("/");
  await setUp(page, /^Play a bot/, ["Chess", "Both"]);

  await cell(page, "e2").click();
  await expectOn(page, "e4", "empty, legal move");
  await expectOn(page, "e5", "empty$");
  await cell(page, "e4").click();
  await expect(moves(page)).toHaveCount(1);
  for (const [index, move] of "Nf6 e5 d5 exd6 e6 dxc7 Be7 Nf3".split(" ").entries()) {
    await typeMove(page, move);
    await expect(moves(page)).toHaveCount(index + 2);
  }

  await cell(page, "e8").dragTo(cell(page, "g8"));
  await expect(moves(page).last()).toHaveText("O-O");
  await expectOn(page, "f8", "black rook");
  await expect(page.getByText("Black castles kingside.")).toBeAttached();

  await cell(page, "e2").focus();
  await press(page, "ArrowLeft", "ArrowLeft", "PageUp", "ArrowDown", "Enter");
  await expectOn(page, "b8", "black knight, legal move");
  await press(page, "ArrowUp", "ArrowLeft", "Enter");
  await expect(button(page, "Queen")).toBeFocused();
  await press(page, "Tab", "Enter");
  await expectOn(page, "b8", "white rook, last move");
  await expect(cell(page, "b8")).toBeFocused();
  await expect(page.getByText("White pawn c7 to b8, takes knight, promotes to rook.")).toBeAttached();

  await typeMove(page, "Ke7");
  await expect(page.getByRole("alert")).toContainText("Ke7");
  await typeMove(page, "Qxd2");
  await expectOn(page, "e1", "white king, in check");
  await expectAccessible(page);

  await button(page, "Undo").click();
  await expectOn(page, "d8", "black queen");
  await button(page, "Redo").click();
  await expect(moves(page).last()).toHaveText("Qxd2+");
  await button(page, "Hint").click();
  await expect(page.getByText(/^Hint: \w\d to d2$/)).toBeVisible();

  await moves(page).getByText("exd6").click();
  await expectOn(page, "d5", "empty");
  await press(page, "ArrowLeft");
  await expectOn(page, "d5", "black pawn, last move");
  await press(page, "End");
  await expectOn(page, "d2", "black queen");
  await button(page, "Flip the board").click();
  await expect(page.getByRole("gridcell").first()).toHaveAccessibleName("h1, white rook");

  const download = page.waitForEvent("download");
  await button(page, "Export").click();
  expect(await readFile(await (await download).path(), "utf8")).toContain("O-O 6. cxb8=R");
});

test("a lobby game takes a premove, and ends by a claimed draw", async ({ page, server }) => {
  await page.goto("/");
  const { token } = await server.guest();
  await server.call("/games", { gameType: "chess" }, token);
  await button(page, "Join").click();
  await expect(page.getByRole("grid")).toHaveAccessibleName("Board, from Black's side");
  const white = (moveNumber: number, move: string) =>
    server.call(`/games/${gameIdOf(page)}/moves`, { moveNumber, move }, token);

  for (const round of [0, 1, 2, 3]) {
    const [from, to] = round % 2 === 0 ? ["g8", "f6"] : ["f6", "g8"];
    await cell(page, from).click();
    await cell(page, to).click();
    await expectOn(page, to, "empty.*premove");
    await white(2 * round + 1, round % 2 === 0 ? "Nf3" : "Ng1");
    await expect(moves(page)).toHaveCount(2 * round + 2);
  }
  await button(page, "Claim draw: threefold repetition").click();
  await expect(status(page)).toContainText("½–½ · Threefold repetition");
});

test("a move shows at once, and rolls back with the reason when it is refused", async ({ page }) => {
  // The move is held on its way, and then reaches the server with a number that does not fit the game.
  let release: (() => void) | undefined;
  await page.routeWebSocket(/\/v1\/ws/, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((frame) => {
      const text = String(frame);
      if (release || !text.includes("MakeMove")) server.send(frame);
      else release = () => server.send(text.replace('"moveNumber":1', '"moveNumber":3'));
    });
  });
  await page.goto("/");
  await setUp(page, /^Play a bot/, ["Chess", "Easy", "White"]);

  await place(page, "e2");
  await cell(page, "e4").click();
  await expectOn(page, "e4", "white pawn");
  await expect.poll(() => release).toBeDefined();
  release?.();
  await expect(page.getByRole("alert")).toContainText(/move/i);
  await expectOn(page, "e2", "white pawn");
  await expectOn(page, "e4", "empty");

  await cell(page, "d2").dragTo(cell(page, "d4"));
  await expect(moves(page)).toHaveCount(2);
  await expect(page.getByRole("alert")).toBeHidden();
});
