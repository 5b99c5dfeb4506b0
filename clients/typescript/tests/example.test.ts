import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";

import { durationFromMs, type SessionGrant } from "../src/index.js";
import { adminKey, given, playOut, reader, site } from "./kit/index.js";
import { receiver, type Delivery } from "./kit/receiver.js";

const { backend, visitor } = site();

/** A copy of the example in a project of its own, with the built package installed. */
function install(): string {
  const folder = mkdtempSync(join(tmpdir(), "turnhall-backend-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const file of ["backend.js", "package.json"]) {
    copyFileSync(resolve(import.meta.dirname, "../../../examples/backend", file), join(folder, file));
  }
  mkdirSync(join(folder, "node_modules/@turnhall"), { recursive: true });
  symlinkSync(resolve(import.meta.dirname, "../dist"), join(folder, "node_modules/@turnhall/sdk"));
  return folder;
}

async function launch(cwd: string, env: Record<string, string>) {
  const child = spawn(process.execPath, ["backend.js"], { cwd, env, stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  const nextLine = reader(createInterface(child.stdout));
  const { port } = JSON.parse((await nextLine()).replace("listening", "")) as AddressInfo;
  const crash = async () => child.kill("SIGKILL") && once(child, "exit");
  return { url: `http://127.0.0.1:${port}`, nextLine, crash };
}

test("the example backend signs users in, pushes, and pays for a game once", async () => {
  const [{ admin, url }, folder] = [await backend(), install()];
  const deliver = async (delivery: Delivery) =>
    (await fetch(`${example.url}/turnhall`, { method: "POST", ...delivery })).status;
  // It keeps the webhook's address the same when the example restarts on another port.
  const relay = await receiver((delivery) => deliver(delivery).catch(() => 502));
  const { secret, webhook } = await admin.feed.createWebhook({ url: relay.url });
  const env = { TURNHALL_URL: url, TURNHALL_ADMIN_KEY: adminKey, WEBHOOK_SECRET: secret, PORT: "0" };
  let example = await launch(folder, env);

  const ask = async (method: string, path: string, user: string): Promise<unknown> =>
    (await fetch(example.url + path, { method, headers: { "x-user": user } })).json();
  const coins = () => Promise.all(["ada", "bo"].map((user) => ask("GET", "/coins", user)));
  const [{ client: ada }, { client: bo }] = [await visitor(), await visitor()];
  await ada.signIn((await ask("POST", "/sign-in", "ada")) as SessionGrant);
  await bo.signIn((await ask("POST", "/sign-in", "bo")) as SessionGrant);

  const timeControl = { perMove: durationFromMs(86_400_000) };
  const request = { gameType: "tic-tac-toe", timeControl, seats: [{ externalId: "ada" }, { externalId: "bo" }] };
  const start = async () => given((await admin.games.startGame(request)).game).id;
  const gameId = await start();
  await playOut(gameId, ada, bo);
  await example.nextLine((line) => line.includes(`"to":"bo","kind":"your-turn","gameId":"${gameId}"`));
  const result = await relay.acceptance(1, "game.finished", gameId);
  const paidOnce = [{ coins: 10 }, { coins: 0 }];
  expect(await coins()).toEqual(paidOnce);

  // Neither an aborted game pays, nor one between friends.
  const aborted = await start();
  await admin.games.abortGame({ gameId: aborted });
  const seats = [{ playerId: "me" }, { playerId: bo.session.get()?.playerId }];
  const friendly = given((await ada.games.createGame({ gameType: "tic-tac-toe", seats })).game).id;
  await bo.games.joinGame({ gameId: friendly });
  await playOut(friendly, ada, bo);
  for (const id of [aborted, friendly]) await relay.acceptance(1, "game.finished", id);
  expect(await coins()).toEqual(paidOnce);

  const body = result.body.replaceAll(gameId, "another-game");
  const signature = new Webhook(`whsec_${btoa("a guess")}`).sign(
    given(result.headers["webhook-id"]),
    new Date(Number(result.headers["webhook-timestamp"]) * 1000),
    body,
  );
  expect(await deliver({ body, headers: result.headers })).toBe(401);
  expect(await deliver({ body, headers: { ...result.headers, "webhook-signature": signature } })).toBe(401);
  expect(await deliver(result)).toBe(200);
  expect(await coins()).toEqual(paidOnce);

  // One game ends while it is down, and then the server sends everything again.
  await example.crash();
  const missed = await start();
  await playOut(missed, ada, bo);
  example = await launch(folder, env);
  await relay.acceptance(1, "game.finished", missed);
  await admin.feed.replayWebhook({ webhookId: webhook?.id, since: webhook?.createTime });
  for (const id of [gameId, missed]) await relay.acceptance(2, "game.finished", id);
  expect(await coins()).toEqual([{ coins: 20 }, { coins: 0 }]);
});
