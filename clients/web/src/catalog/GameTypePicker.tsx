import { Choices } from "../ui/Choices";
import { NumberField } from "../ui/NumberField";
import { findGame, type Grid, gridName, nameFor, parseGrid, useCatalog } from "./gameTypes";

const FIRST_CUSTOM_GRID = "mnk-7x7-4";

interface GameTypePickerProps {
  value: string;
  onChange: (gameType: string) => void;
  /** Offers only games for two, as tournaments need. */
  twoPlayers?: boolean;
  /** Leaves out the games that this refuses. */
  filter?: (gameType: string) => boolean;
}

export function GameTypePicker({ value, onChange, twoPlayers = false, filter = () => true }: GameTypePickerProps) {
  const catalog = useCatalog();
  const listed = findGame(catalog, value);
  const types = catalog.gameTypes.filter(({ name, sides }) => filter(name) && (!twoPlayers || sides.length === 2));
  const grid = value.startsWith("mnk-") ? parseGrid(value) : undefined;
  const options = types.map(({ name, title }) => ({ value: name, label: title }));
  return (
    <>
      <Choices
        label="Game"
        options={[...options, { value: FIRST_CUSTOM_GRID, label: "Other grid" }]}
        value={grid ? FIRST_CUSTOM_GRID : (listed?.name ?? value)}
        onChange={onChange}
      />
      {listed?.maxSeats !== undefined && listed.maxSeats > listed.sides.length && !twoPlayers && (
        <NumberField
          label="Players"
          hint={`${listed.sides.length} to ${listed.maxSeats}`}
          value={listed.seats}
          min={listed.sides.length}
          max={listed.maxSeats}
          onChange={(seats) => onChange(nameFor(listed, seats))}
        />
      )}
      {grid && <GridFields grid={grid} twoPlayers={twoPlayers} onChange={(next) => onChange(gridName(next))} />}
    </>
  );
}

function GridFields(props: { grid: Grid; twoPlayers: boolean; onChange: (grid: Grid) => void }) {
  const { grid, twoPlayers, onChange } = props;
  const longest = Math.max(grid.width, grid.height);
  const field = (label: string, key: keyof Grid, min: number, max: number, conflict?: string) => (
    <NumberField
      label={label}
      value={grid[key]}
      min={min}
      max={max}
      conflict={conflict}
      onChange={(it) => onChange({ ...grid, [key]: it })}
    />
  );
  return (
    <div className="field-row">
      {field("Columns", "width", 3, 25)}
      {field("Rows", "height", 3, 25)}
      {field("In a row", "line", 2, 25, grid.line > longest ? `At most ${longest} on this board.` : undefined)}
      {!twoPlayers && field("Players", "players", 2, 4)}
    </div>
  );
}
