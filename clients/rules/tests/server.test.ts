import { build } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";

import { Server } from "../../typescript/tests/kit/server.js";
import { Table } from "../src/testing/table.js";
import highCard from "./games/high-card.js";
import { require } from "./kit/forms.js";
import { game, PACKAGE, project } from "./kit/project.js";
import { Reference } from "./kit/reference.js";

const ADMIN_KEY = "an-admin-key-for-the-tests-of-the-rules-package";
const server = new Server("--admin-key", ADMIN_KEY);
beforeAll(() => server.start());
afterAll(() => server.remove());

interface Seen {
  id: string;
  position: string;
  movers?: number[];
  legalMoves?: string[];
  result?: { scores: number[] };
}
type Draws = [number, number][];
interface Transcript {
  draws: Draws;
  steps: { seat: number; move: string; draws?: Draws }[];
}

async function call<Reply = { game: Seen }>(token: string, path: string, body?: object): Promise<Reply> {
  const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
  const request = { method: body ? "POST" : "GET", headers, body: body && JSON.stringify(body) };
  const response = await fetch(`http://127.0.0.1:${server.port}/v1${path}`, request);
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Reply;
}

/** Publishes a script and plays it from every seat. Gives each seat's view at each step, and the admin's export. */
async function playThrough(source: string, seats: number, choose: (legalMoves: string[], step: number) => string) {
  const { version } = await call<{ version: { name: string } }>(ADMIN_KEY, "/admin/game-types", { source });
  const token = (await call<{ session: { accessToken: string } }>("", "/guests", {})).session.accessToken;
  const request = { gameType: `${version.name}-${seats}p`, seats: Array(seats).fill({ playerId: "me" }) };
  const path = `/games/${(await call(token, "/games", request)).game.id}`;
  const views: unknown[][] = [];
  for (let step = 0; ; step++) {
    const read = async (seat: number) => (await call(token, `${path}?includeLegalMoves=true&seat=${seat}`)).game;
    const seen = await Promise.all([...Array(seats).keys()].map(read));
    views.push(seen.map(({ position }) => JSON.parse(position) as unknown));
    const { result, movers } = seen[0] ?? {};
    if (result) return { views, result, ...(await call<{ text: string }>(ADMIN_KEY, `/admin${path}/export`)) };
    const seat = movers?.at(-1) ?? 0;
    await call(token, `${path}/moves`, {
      seat,
      moveNumber: step + 1,
      move: choose(seen[seat]?.legalMoves ?? [], step),
    });
  }
}

test("a bundled game is played on the server, and its export replays in Node", async () => {
  const { bundle, read } = project({ "main.ts": game("high-card.ts") });
  await bundle("main.ts");
  const { views, result, text } = await playThrough(read("rules.js"), 2, () => "swap");
  const tables = views.map((_, moves) => Table.replay(highCard, text, moves));
  expect(tables.map((table) => [table.view(0), table.view(1)])).toEqual(views);
  expect(Table.replay(highCard, text).outcome?.scores).toEqual(result.scores);
});

test("a game for boardgame.io 0.49 shows each seat what boardgame.io would", async () => {
  const main = `import { fromBoardgameIO } from "@turnhall/rules";
    import { SealedBids } from "./game.js";
    export default fromBoardgameIO(SealedBids, { players: { min: 2, max: 4 }, scores: ({ won }) => won.map((n) => n / 6) });`;
  const files = { "main.js": main, "game.js": game("sealed-bids.js") };
  const { bundle, read, folder } = project(files, { "boardgame.io": "boardgame.io-0.49" });
  await bundle("main.js");
  const { views, result, text } = await playThrough(
    read("rules.js"),
    3,
    (moves, step) => moves[step % moves.length] ?? "",
  );

  await build({ entryPoints: [`${folder}/game.js`], outfile: `${folder}/game.cjs`, bundle: true, format: "cjs" });
  const { SealedBids } = require(`${folder}/game.cjs`) as { SealedBids: object };
  const { draws, steps } = JSON.parse(text) as Transcript;
  const reference = new Reference(require, "boardgame.io-0.49", { game: SealedBids, numPlayers: 3 }, draws);
  const look = () => [0, 1, 2].map((seat) => reference.view(seat));
  const expected = [look()];
  for (const step of steps) {
    await reference.play(step.seat, step.move, step.draws ?? []);
    expected.push(look());
  }
  expect(steps).toHaveLength(9);
  expect(views).toEqual(expected);
  expect(reference.state).toMatchObject({ G: { won: result.scores.map((score) => Math.round(score * 6)) } });
});

test("the benchmark's game for boardgame.io 0.50 is played to a win", async () => {
  const { bundle, read } = project({});
  await bundle(`${PACKAGE}/../../tests/speed/peers/boardgame-on-turnhall.js`);
  const { result, views } = await playThrough(read("rules.js"), 2, (_, step) => `mark(${step})`);
  expect([result.scores, views.length]).toEqual([[1, 0], 8]);
});
