import type { GameType } from "@turnhall/sdk";
import { useEffect } from "react";
import { client } from "../api/client";
import { shared, useShared } from "../api/listeners";
import { useQuery } from "../api/useQuery";
import { BOT_LEVELS, NUMBERS } from "./botLevels";
import { capitalize } from "./words";

export interface Grid {
  width: number;
  height: number;
  line: number;
  players: number;
}

const NAMED_GRIDS = new Map([
  ["tic-tac-toe", "mnk-3x3-3"],
  ["gomoku", "mnk-15x15-5"],
]);

const GRID_SIDES = ["x", "o", "y", "z"];
/** The highest bot level in a grid game for two. */
const GRID_TOP = 2600;

export function parseGrid(gameType: string): Grid | undefined {
  const parts = /^mnk-(\d+)x(\d+)-(\d+)(?:-(\d)p)?$/.exec(NAMED_GRIDS.get(gameType) ?? gameType);
  if (!parts) return undefined;
  return { width: Number(parts[1]), height: Number(parts[2]), line: Number(parts[3]), players: Number(parts[4] ?? 2) };
}

export function gridName({ width, height, line, players }: Grid): string {
  return `mnk-${width}x${height}-${line}${players > 2 ? `-${players}p` : ""}`;
}

interface Listed extends Partial<GameType> {
  name: string;
  title: string;
  /** For the fewest seats. */
  sides: string[];
}

export interface Catalog {
  gameTypes: Listed[];
  /** Weakest first. */
  botLevels: string[];
}

/** What every server plays. It stands in until the server has answered, and while there is no network. */
export const BUILT_IN: Catalog = {
  gameTypes: [
    { name: "chess", title: "Chess", sides: ["white", "black"], topBotLevel: 3000 },
    { name: "gomoku", title: "Gomoku", sides: ["x", "o"], topBotLevel: GRID_TOP },
    { name: "tic-tac-toe", title: "Tic-tac-toe", sides: ["x", "o"], topBotLevel: GRID_TOP },
  ],
  botLevels: BOT_LEVELS,
};

const latest = shared(BUILT_IN);
let loading: Promise<void> | undefined;

async function readCatalog(): Promise<void> {
  const list = (pageToken = "") => client.games.listGameTypes({ pageSize: 100, pageToken }, { timeoutMs: Infinity });
  let page = await list();
  const { gameTypes, botLevels } = page;
  while (page.nextPageToken) gameTypes.push(...(page = await list(page.nextPageToken)).gameTypes);
  const pluggedIn = gameTypes.filter(({ name }) => !BUILT_IN.gameTypes.some((known) => known.name === name));
  latest.set({ gameTypes: [...BUILT_IN.gameTypes, ...pluggedIn], botLevels });
}

const loadCatalog = () => (loading ??= readCatalog().finally(() => (loading = undefined)));

/** The server's game types, plugged-in ones and scripts included, and its bot levels. */
export function useCatalog(): Catalog {
  const catalog = useShared(latest);
  useQuery(catalog === BUILT_IN ? "catalog" : undefined, loadCatalog);
  return catalog;
}

/** Reads the catalog again, now and whenever the user returns to the window, since scripts come and go. */
export function useFreshCatalog(): void {
  useEffect(() => {
    const refresh = () => void loadCatalog().catch(() => undefined);
    refresh();
    addEventListener("focus", refresh);
    return () => removeEventListener("focus", refresh);
  }, []);
}

/** The listed game of a name, which may end in a number of seats: `dice-4p`. */
export function findGame({ gameTypes }: Catalog, gameType: string): (Listed & { seats: number }) | undefined {
  const [, stem, seats] = /^(.+)-(\d+)p$/.exec(gameType) ?? [];
  const exact = gameTypes.find(({ name }) => name === gameType);
  const listed = exact ?? gameTypes.find(({ name }) => name === stem);
  return listed && { ...listed, seats: exact ? listed.sides.length : Number(seats) };
}

export const hasBots = (catalog: Catalog, gameType: string) => !findGame(catalog, gameType)?.freeFormMoves;

export function topBotLevel(catalog: Catalog, gameType: string): number {
  return (
    findGame(catalog, gameType)?.topBotLevel ?? (parseGrid(gameType)?.players === 2 ? GRID_TOP : NUMBERS.lowestTop)
  );
}

export function nameFor({ name, sides }: Listed, seats: number): string {
  return seats === sides.length ? name : `${name}-${seats}p`;
}

export function gameTitle(catalog: Catalog, gameType: string): string {
  const listed = findGame(catalog, gameType);
  const grid = parseGrid(gameType);
  if (listed && listed.name !== gameType) return `${listed.title}, ${listed.seats}\u00a0players`;
  if (listed || !grid) return listed?.title ?? capitalize(gameType);
  return `${grid.line} in a row on ${grid.width}×${grid.height}${grid.players > 2 ? `, ${grid.players}\u00a0players` : ""}`;
}

export function sidesOf(catalog: Catalog, gameType: string): string[] {
  const listed = findGame(catalog, gameType);
  if (!listed) return GRID_SIDES.slice(0, parseGrid(gameType)?.players ?? 2);
  return Array.from({ length: listed.seats }, (_, seat) => listed.sides[seat] ?? `player-${seat + 1}`);
}

/** How to win, in a game that the page knows. */
export function gameGoal(gameType: string): string | undefined {
  if (gameType === "hearts")
    return "Take the fewest points: each heart is 1, and the queen of spades 13. Take all 26, and the others get them.";
  const grid = parseGrid(gameType);
  return grid && `The first to get ${grid.line} in a row wins.`;
}
