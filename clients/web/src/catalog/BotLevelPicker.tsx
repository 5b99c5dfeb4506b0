import { Choices } from "../ui/Choices";
import { Field } from "../ui/Field";
import { isNumbered, NUMBERS } from "./botLevels";
import { capitalize } from "./words";

interface BotLevelPickerProps {
  levels: readonly string[];
  /** The highest number on offer. */
  most: number;
  value: string;
  onChange: (level: string) => void;
}

export function BotLevelPicker({ levels, most, value, onChange }: BotLevelPickerProps) {
  const named = levels.map((value) => ({ value, label: capitalize(value) }));
  return (
    <>
      <Choices
        label="Level"
        options={[...named, { value: "number", label: "By number" }]}
        value={isNumbered(value) ? "number" : value}
        onChange={(chosen) => onChange(chosen === "number" ? String(NUMBERS.usual) : chosen)}
      />
      {isNumbered(value) && (
        <Field label={`Level ${value}`} hint="A bot scores about three in four against one that is 200 lower.">
          {(control) => (
            <input
              {...control}
              type="range"
              className="slider"
              min={NUMBERS.least}
              max={most}
              step={NUMBERS.step}
              value={value}
              onChange={({ target }) => onChange(target.value)}
            />
          )}
        </Field>
      )}
    </>
  );
}
