import { SelectField, TextField } from "../../ui/Field";
import { NumberField } from "../../ui/NumberField";
import { TIE_BREAKS, tieBreak } from "../words";
import type { DraftProps } from "./draft";
import { LengthField } from "./LengthField";

const FIRST_MOVE_TIMES = [0, 15, 30, 60, 120, 300, 900, 3600, 86_400];

/** The options that most organisers leave alone. */
export function RareFields({ draft, change, errors }: DraftProps) {
  const { tieBreaks } = draft;
  const known = Object.keys(TIE_BREAKS);
  // Each choice brings up a list for the next.
  const slots = [...tieBreaks, ""].slice(0, known.length);
  const choose = (slot: number, name: string) =>
    change({ tieBreaks: [...new Set(slots.with(slot, name))].filter(Boolean) });

  return (
    <details
      className="card rare-fields"
      open={errors.maxEntrants ? true : undefined}
      // A browser cannot point at a field that is folded away.
      onInvalidCapture={({ currentTarget }) => (currentTarget.open = true)}
    >
      <summary>More options</summary>
      <div className="field-pair">
        <TextField
          label="Most players"
          type="number"
          min={2}
          max={draft.format === "round-robin" ? 100 : 10_000}
          placeholder="As many as the format takes"
          error={errors.maxEntrants}
          value={draft.maxEntrants}
          onChange={({ target }) => change({ maxEntrants: target.value })}
        />
        <LengthField
          label="Time to show up for a game"
          choices={FIRST_MOVE_TIMES}
          zero="To suit the clock"
          value={draft.firstMoveTimeout}
          onChange={(firstMoveTimeout) => change({ firstMoveTimeout })}
        />
        <NumberField
          label="No-shows in a row that withdraw a player"
          min={1}
          max={99}
          value={draft.maxMissedRounds}
          onChange={(maxMissedRounds) => change({ maxMissedRounds })}
        />
        {slots.map((name, slot) => (
          <SelectField
            key={slot}
            label={`Tie-break ${slot + 1}`}
            value={name}
            onChange={({ target }) => choose(slot, target.value)}
          >
            <option value="">{slot === 0 ? "The usual ones for the format" : "No more"}</option>
            {known
              .filter((it) => !tieBreaks.slice(0, slot).includes(it))
              .map((it) => (
                <option key={it} value={it}>
                  {tieBreak(it).title}
                </option>
              ))}
          </SelectField>
        ))}
      </div>
    </details>
  );
}
