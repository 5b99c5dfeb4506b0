import "./options.css";
import type { JsonObject, JsonValue } from "@turnhall/sdk";
import { Checkbox, SelectField } from "../ui/Field";
import { jsonNotation, numberNotation, stringNotation } from "./notations";
import { isSame, type Option, optionsOf, valueLabel } from "./schema";
import { TypedField } from "./TypedField";

interface OptionsFieldsProps {
  schema: JsonObject;
  /** Those that are left out show their defaults. */
  values: JsonObject | undefined;
  onChange: (values: JsonObject) => void;
}

/** A field for each of a game's options. */
export function OptionsFields({ schema, values = {}, onChange }: OptionsFieldsProps) {
  if (!schema.properties) {
    const change = (all: JsonValue | undefined) => onChange(all as JsonObject);
    return <TypedField label="Options (JSON)" notation={jsonNotation()} value={values} onChange={change} />;
  }
  function change(name: string, value: JsonValue | undefined) {
    const others = Object.fromEntries(Object.entries(values).filter(([other]) => other !== name));
    onChange(value === undefined ? others : { ...others, [name]: value });
  }
  // Checkboxes come last, since each takes a whole row.
  const options = optionsOf(schema).sort(
    (one, other) => Number(one.type === "boolean") - Number(other.type === "boolean"),
  );
  return (
    <div className="options" role="group" aria-label="Options">
      {options.map((option) => (
        <OptionField
          key={option.name}
          option={option}
          value={Object.hasOwn(values, option.name) ? values[option.name] : option.default}
          onChange={(value) => change(option.name, value)}
        />
      ))}
    </div>
  );
}

interface OptionFieldProps {
  option: Option;
  value: JsonValue | undefined;
  onChange: (value: JsonValue | undefined) => void;
}

function OptionField({ option, value, onChange }: OptionFieldProps) {
  const { title: label, description: hint, type } = option;
  const hasDefault = option.default !== undefined;
  // A checkbox cannot say that nothing was chosen.
  const choices = option.enum ?? (type === "boolean" && !hasDefault ? [true, false] : undefined);
  if (choices) {
    const chosen = choices.findIndex((it) => isSame(it, value));
    return (
      <SelectField
        {...{ label, hint }}
        required={option.isRequired}
        value={chosen < 0 ? "" : chosen}
        onChange={({ target }) => onChange(target.value ? choices[Number(target.value)] : undefined)}
      >
        {!hasDefault && <option value="">Not set</option>}
        {choices.map((choice, index) => (
          <option key={index} value={index}>
            {valueLabel(choice)}
          </option>
        ))}
      </SelectField>
    );
  }
  if (type === "boolean") {
    return (
      <div className="option-flag">
        <Checkbox label={label} checked={value === true} onChange={({ target }) => onChange(target.checked)} />
        {hint && <p className="muted small">{hint}</p>}
      </div>
    );
  }
  const field = { label, hint, value, onChange };
  if (type === "integer" || type === "number") {
    const range = { min: option.minimum, max: option.maximum, step: "any" };
    return <TypedField {...field} {...range} type="number" notation={numberNotation(option)} />;
  }
  if (type === "string") return <TypedField {...field} notation={stringNotation(option)} />;
  return <TypedField {...field} label={`${label} (JSON)`} spellCheck={false} notation={jsonNotation(option)} />;
}
