import { Choices } from "../../ui/Choices";
import { Checkbox, TextField } from "../../ui/Field";
import { NumberField } from "../../ui/NumberField";
import type { DraftProps } from "./draft";

const FORMATS = [
  { value: "swiss", label: "Swiss", about: "Everyone plays each round, against someone on a like score." },
  { value: "knockout", label: "Knockout", about: "Winners go on until one is left. Any byes go to the top seeds." },
  { value: "round-robin", label: "Round robin", about: "Everyone meets everyone. For up to 100 players." },
];

/** The format, and the options that only it has. */
export function FormatFields({ draft, change, errors }: DraftProps) {
  const { format } = draft;
  const toggle = (name: "lateEntry" | "halfPointBye" | "doubleRoundRobin", label: string) => (
    <Checkbox label={label} checked={draft[name]} onChange={({ target }) => change({ [name]: target.checked })} />
  );
  return (
    <>
      <div className="field">
        <Choices label="Format" options={FORMATS} value={format} onChange={(it) => change({ format: it })} />
        <p className="muted small">{FORMATS.find(({ value }) => value === format)?.about}</p>
      </div>
      {format === "swiss" && (
        <>
          <div className="field-pair">
            <TextField
              label="Rounds"
              type="number"
              min={1}
              max={99}
              placeholder="To suit the number of players"
              error={errors.rounds}
              value={draft.rounds}
              onChange={({ target }) => change({ rounds: target.value })}
            />
          </div>
          <div>
            {toggle("lateEntry", "Players may join after the start")}
            {draft.lateEntry && toggle("halfPointBye", "Those who join late get half a point")}
          </div>
        </>
      )}
      {format === "round-robin" && toggle("doubleRoundRobin", "Everyone meets twice, once with each side")}
      {format === "knockout" && (
        <div className="field-pair">
          <NumberField
            label="Replays of a drawn match"
            min={0}
            max={10}
            value={draft.replays}
            onChange={(replays) => change({ replays })}
          />
        </div>
      )}
    </>
  );
}
