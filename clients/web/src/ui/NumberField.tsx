import { useState } from "react";
import { TextField } from "./Field";

interface NumberFieldProps {
  label: string;
  value: number;
  min: number;
  max: number;
  step?: number;
  onChange: (value: number) => void;
}

/** A number in a range. What is typed stays as typed, and the form cannot be sent while it is out of range. */
export function NumberField({ value, onChange, ...rest }: NumberFieldProps) {
  const [text, setText] = useState(String(value));
  return (
    <TextField
      {...rest}
      type="number"
      required
      value={text}
      onChange={({ target }) => {
        setText(target.value);
        if (target.validity.valid) onChange(target.valueAsNumber);
      }}
    />
  );
}
