import type { ListGameTypesResponse } from "@turnhall/sdk";
import { client } from "../api/client";
import { useQuery } from "../api/useQuery";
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

export function parseGrid(gameType: string): Grid | undefined {
  const parts = /^mnk-(\d+)x(\d+)-(\d+)(?:-(\d)p)?$/.exec(NAMED_GRIDS.get(gameType) ?? gameType);
  if (!parts) return undefined;
  return { width: Number(parts[1]), height: Number(parts[2]), line: Number(parts[3]), players: Number(parts[4] ?? 2) };
}

export function gridName({ width, height, line, players }: Grid): string {
  return `mnk-${width}x${height}-${line}${players > 2 ? `-${players}p` : ""}`;
}

interface Listed {
  name: string;
  title: string;
  /** For the fewest seats. */
  sides: string[];
  maxSeats?: number;
  hasSecrets?: boolean;
}

export interface Catalog {
  gameTypes: Listed[];
  /** Weakest first. */
  botLevels: string[];
}

/** What every server plays. It stands in until the server has answered, and while there is no network. */
export const BUILT_IN: Catalog = {
  gameTypes: [
    { name: "chess", title: "Chess", sides: ["white", "black"] },
    { name: "gomoku", title: "Gomoku", sides: ["x", "o"] },
    { name: "tic-tac-toe", title: "Tic-tac-toe", sides: ["x", "o"] },
  ],
  botLevels: ["easy", "novice", "medium", "advanced", "hard"],
};

let loading: Promise<ListGameTypesResponse> | undefined;
let loaded: Catalog | undefined;

async function loadCatalog(): Promise<Catalog> {
  loading ??= client.games.listGameTypes({ pageSize: 100 }, { timeoutMs: Infinity }).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  const { gameTypes, botLevels } = await loading;
  const pluggedIn = gameTypes.filter(({ name }) => !BUILT_IN.gameTypes.some((known) => known.name === name));
  return (loaded ??= { gameTypes: [...BUILT_IN.gameTypes, ...pluggedIn], botLevels });
}

/** The server's game types, plugged-in ones included, and its bot levels. */
export function useCatalog(): Catalog {
  return useQuery(loaded ? undefined : "catalog", loadCatalog).data ?? loaded ?? BUILT_IN;
}

/** The listed game of a name, which may end in a number of seats: `dice-4p`. */
export function findGame({ gameTypes }: Catalog, gameType: string): (Listed & { seats: number }) | undefined {
  const [, stem, seats] = /^(.+)-(\d+)p$/.exec(gameType) ?? [];
  const exact = gameTypes.find(({ name }) => name === gameType);
  const listed = exact ?? gameTypes.find(({ name }) => name === stem);
  return listed && { ...listed, seats: exact ? listed.sides.length : Number(seats) };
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
