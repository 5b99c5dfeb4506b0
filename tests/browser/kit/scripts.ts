import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import type { Server } from "./server";

const ADMIN_KEY = "an-admin-key-for-the-browser-tests";

/** The `serverFlags` that `admin` needs. */
export const WITH_ADMIN_KEY = ["--admin-key", ADMIN_KEY];

/** A file of the folder `games`. */
export const gameFile = (name: string) => readFileSync(join(import.meta.dirname, "../games", name), "utf8");

export const admin = <Reply>(server: Server, route: string, body?: object, method?: string) =>
  server.call<Reply>(`/admin${route}`, body, ADMIN_KEY, method);

export const publish = (server: Server, name: string, board = "") =>
  admin(server, "/game-types", { source: gameFile(`${name}.js`), board });

/** A game's own board, which is in a frame within a frame. */
export const ownBoard = (scope: Page | Locator) =>
  scope.frameLocator(".board-frame").frameLocator("iframe").locator("body");
