// A game's own backend: it signs users in, awards coins exactly once, and stands in for a push service.
// docs/backend.md says how to run it.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { TurnhallError } from "@turnhall/sdk";
import { CreateExternalSessionResponseSchema, toJson, TurnhallAdmin, verifyWebhook } from "@turnhall/sdk/admin";

/** @import { FeedEventData } from "@turnhall/sdk/admin" */
/** @typedef {{ user: string, coins: number }} Award */

const { TURNHALL_URL = "http://127.0.0.1:8080", TURNHALL_ADMIN_KEY = "", WEBHOOK_SECRET = "" } = process.env;
const { PORT = "3000", LEDGER = "ledger.json" } = process.env;
if (!TURNHALL_ADMIN_KEY || !WEBHOOK_SECRET) throw new Error("Set TURNHALL_ADMIN_KEY and WEBHOOK_SECRET.");
const admin = new TurnhallAdmin({ url: TURNHALL_URL, adminKey: TURNHALL_ADMIN_KEY });

/** Each game's awards. It stands in for a table whose primary key is the game's id. @type {Record<string, Award[]>} */
let ledger = existsSync(LEDGER) ? JSON.parse(readFileSync(LEDGER, "utf8")) : {};

/** @param {FeedEventData} data */
function award({ gameId, game }) {
  if (!gameId || !game || gameId in ledger) return;
  // Players who can choose their opponent, by a tag or an odd clock too, can arrange to win. So can one who meets a bot.
  const isOurQueue = game.origin === "quick-match" && game.queue && !game.tag;
  if (!isOurQueue && game.origin !== "admin" && game.organiserId !== "admin") return;
  if (game.seats.some((seat) => seat.bot && !seat.player)) return;
  // An aborted game has no scores.
  const awards = game.seats.flatMap(({ player, score }) =>
    player?.externalId && score ? [{ user: player.externalId, coins: Math.round(10 * score) }] : [],
  );
  // One write both pays and records that the game is paid, so a crash leaves both or neither.
  const next = { ...ledger, [gameId]: awards };
  writeFileSync(`${LEDGER}.new`, JSON.stringify(next), { flush: true });
  renameSync(`${LEDGER}.new`, LEDGER);
  ledger = next;
}

/** @type {(eventId: string, data: FeedEventData) => void} */
function push(eventId, { player, notification, gameId }) {
  if (!player?.externalId) return;
  // Call APNs or FCM here. With the event's id as the collapse key, a duplicate shows once.
  console.log("push", JSON.stringify({ to: player.externalId, kind: notification?.kind, gameId, key: eventId }));
}

/** @type {(request: import("node:http").IncomingMessage) => Promise<[status: number, body?: unknown]>} */
async function answer(request) {
  const route = `${request.method} ${request.url}`;
  if (route === "POST /turnhall") {
    if (!(Number(request.headers["content-length"]) <= 4_000_000)) return [413];
    const { id, type, data } = verifyWebhook(WEBHOOK_SECRET, await buffer(request), request.headers);
    if (data && type === "game.finished") award(data);
    if (data && type === "notification.created") push(id, data);
    // Only now is it accepted. After a failure or a crash, Turnhall sends it again.
    return [200];
  }

  // This header stands in for your own authentication. As it is, anyone can claim to be any user.
  const user = request.headers["x-user"];
  if (typeof user !== "string") return [401];
  if (route === "POST /sign-in") {
    const reply = await admin.players.createExternalSession({ externalId: user });
    return [200, toJson(CreateExternalSessionResponseSchema, reply)];
  }
  if (route === "GET /coins") {
    const awards = Object.values(ledger).flat();
    return [200, { coins: awards.reduce((sum, it) => sum + (it.user === user ? it.coins : 0), 0) }];
  }
  return [404];
}

const server = createServer(async (request, response) => {
  const [status, body = {}] = await answer(request).catch((error) => {
    if (error instanceof TurnhallError && error.reason === "INVALID_SIGNATURE") return [401];
    if (error instanceof TurnhallError && error.reason === "PLAYER_BANNED") return [403];
    console.error(error);
    return [500];
  });
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
});
server.listen(Number(PORT), "127.0.0.1", () => console.log("listening", JSON.stringify(server.address())));
