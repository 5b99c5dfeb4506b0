import { sideName } from "../board/position";
import { SideIcon } from "../board/SideIcon";
import { Choices } from "../ui/Choices";
import { sidesOf, useCatalog } from "./gameTypes";

/** A seat's index, a seat by lot, or every seat. */
export type SideChoice = number | "random" | "all";

/** The choice, or the lot where it does not fit a game of so many seats. */
export function fitSide(side: SideChoice, seats: number, allowsAll: boolean): SideChoice {
  return (typeof side === "number" ? side < seats : allowsAll) ? side : "random";
}

interface SidePickerProps {
  gameType: string;
  allowsAll: boolean;
  value: SideChoice;
  onChange: (side: SideChoice) => void;
}

export function SidePicker({ gameType, allowsAll, ...choice }: SidePickerProps) {
  const sides = sidesOf(useCatalog(), gameType).map((side, seat) => ({
    value: seat,
    label: (
      <>
        <SideIcon gameType={gameType} side={side} />
        {sideName(gameType, side)}
      </>
    ),
  }));
  const all = { value: "all", label: sides.length === 2 ? "Both" : "All" } as const;
  const options = [{ value: "random", label: "Random" } as const, ...sides, ...(allowsAll ? [all] : [])];
  return <Choices<SideChoice> label="Your side" options={options} {...choice} />;
}
