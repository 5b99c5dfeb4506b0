import type { GameType, JsonObject } from "@turnhall/sdk";
import { client } from "../api/client";
import { hasReason } from "../api/errors";
import { useQuery } from "../api/useQuery";
import { optionLabels } from "../options/schema";
import { BUILT_IN, type Catalog, findGame, gameTitle, parseGrid, useCatalog } from "./gameTypes";

/** A game, or anything else that names a game type. Without a version it means the newest. */
export interface Typed {
  gameType: string;
  rulesVersion?: number;
  options?: JsonObject;
}

/** Many rows of a list may ask for the same. */
const asked = new Map<string, Promise<GameType | undefined>>();

function read(key: string, gameType: string, rulesVersion: number) {
  const reading =
    asked.get(key) ??
    client.games.getGameType({ gameType, rulesVersion }).then(
      (reply) => reply.gameType,
      (error: unknown) => {
        asked.delete(key);
        if (!hasReason(error, "UNKNOWN_GAME_TYPE")) throw error;
        return undefined;
      },
    );
  asked.set(key, reading);
  return reading;
}

/** A catalog that has a game's own version of its type, even one that is retired or newer than the page. */
export function useCatalogFor({ gameType, rulesVersion = 0 }: Typed): Catalog {
  const catalog = useCatalog();
  const listed = findGame(catalog, gameType);
  const isListed = listed && (rulesVersion === 0 || rulesVersion === (listed.rulesVersion ?? rulesVersion));
  const name = gameType.replace(/-\d+p$/, "");
  const key = `${name} ${rulesVersion}`;
  const isNeeded = gameType !== "" && catalog !== BUILT_IN && !isListed && !parseGrid(gameType);
  const own = useQuery(isNeeded ? key : undefined, () => read(key, name, rulesVersion)).data;
  return own ? { ...catalog, gameTypes: [own] } : catalog;
}

export const useGameType = (game: Typed) => findGame(useCatalogFor(game), game.gameType);

export const useGameTitle = (game: Typed) => gameTitle(useCatalogFor(game), game.gameType);

/** "Rounds: 5" for each of a game's options that is not at its default. */
export const useOptionLabels = (game: Typed) => optionLabels(useGameType(game)?.optionsSchema, game.options);
