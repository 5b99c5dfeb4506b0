import { useEffect, useRef, useState } from "react";
import { TextField } from "./Field";

interface NumberFieldProps {
  label: string;
  hint?: string;
  value: number;
  min: number;
  max: number;
  step?: number;
  /** Why a value in the range does not fit the other fields. */
  conflict?: string;
  onChange: (value: number) => void;
}

/** A number in a range. What is typed stays as typed, and the form cannot be sent while it is wrong. */
export function NumberField({ value, conflict = "", onChange, ...rest }: NumberFieldProps) {
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState(String(value));
  const [lastValue, setLastValue] = useState(value);
  if (value !== lastValue) {
    setLastValue(value);
    if (value !== Number(text)) setText(String(value));
  }
  useEffect(() => input.current?.setCustomValidity(conflict), [conflict]);

  const isOutside = text !== "" && (Number(text) < rest.min || Number(text) > rest.max);
  return (
    <TextField
      {...rest}
      ref={input}
      type="number"
      required
      value={text}
      error={isOutside ? `From ${rest.min} to ${rest.max}.` : conflict}
      onChange={({ target }) => {
        const { valueMissing, rangeUnderflow, rangeOverflow, stepMismatch } = target.validity;
        setText(target.value);
        if (!(valueMissing || rangeUnderflow || rangeOverflow || stepMismatch)) onChange(target.valueAsNumber);
      }}
    />
  );
}
