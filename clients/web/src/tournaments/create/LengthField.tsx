import { SelectField } from "../../ui/Field";
import { lengthLabel } from "../../catalog/words";

interface LengthFieldProps {
  label: string;
  /** In seconds. */
  choices: number[];
  /** What 0 means. */
  zero: string;
  value: number;
  onChange: (seconds: number) => void;
}

export function LengthField({ label, choices, zero, value, onChange }: LengthFieldProps) {
  return (
    <SelectField label={label} value={value} onChange={({ target }) => onChange(Number(target.value))}>
      {choices.map((seconds) => (
        <option key={seconds} value={seconds}>
          {seconds === 0 ? zero : lengthLabel(seconds)}
        </option>
      ))}
    </SelectField>
  );
}
