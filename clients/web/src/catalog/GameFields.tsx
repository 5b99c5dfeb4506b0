import type { JsonObject } from "@turnhall/sdk";
import type { ComponentProps } from "react";
import { OptionsFields } from "../options/OptionsFields";
import { fitOptions } from "../options/schema";
import { GameTypePicker } from "./GameTypePicker";
import { BUILT_IN, type Catalog, findGame, nameFor, parseGrid, useCatalog, useFreshCatalog } from "./gameTypes";

export interface GameChoice {
  gameType: string;
  /** Absent for the defaults, which alone can be rated. */
  options?: JsonObject;
}

/** A choice that was made earlier, as far as it fits the games that the server has now. */
export function fitChoice(catalog: Catalog, { gameType, options }: GameChoice): GameChoice {
  if (catalog === BUILT_IN) return { gameType, options };
  const listed = findGame(catalog, gameType);
  if (!listed) return { gameType: parseGrid(gameType) ? gameType : "chess", options: undefined };
  const seats = Math.max(listed.sides.length, Math.min(listed.seats, listed.maxSeats ?? 0));
  return { gameType: nameFor(listed, seats), options: fitOptions(listed.optionsSchema, options) };
}

interface GameFieldsProps extends Pick<ComponentProps<typeof GameTypePicker>, "twoPlayers" | "filter"> {
  value: GameChoice;
  onChange: (choice: GameChoice) => void;
}

/** The game, its number of seats and its options. */
export function GameFields({ value: { gameType, options }, onChange, ...picker }: GameFieldsProps) {
  useFreshCatalog();
  const catalog = useCatalog();
  const listed = findGame(catalog, gameType);
  const choose = (next: string) =>
    onChange({ gameType: next, options: findGame(catalog, next)?.name === listed?.name ? options : undefined });
  return (
    <>
      <GameTypePicker {...picker} value={gameType} onChange={choose} />
      {listed?.optionsSchema && (
        <OptionsFields
          key={listed.name}
          schema={listed.optionsSchema}
          values={options}
          onChange={(options) => onChange({ gameType, options })}
        />
      )}
    </>
  );
}
