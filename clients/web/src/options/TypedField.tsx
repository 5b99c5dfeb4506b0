import type { JsonValue } from "@turnhall/sdk";
import { type ComponentProps, useEffect, useRef, useState } from "react";
import { TextField } from "../ui/Field";
import { isSame } from "./schema";

/** How a value is written in a field. `read` gives the value of a text, or what is wrong with it. */
export interface Notation {
  write: (value: JsonValue) => string;
  read: (text: string) => { value?: JsonValue; problem?: string };
}

interface TypedFieldProps extends Omit<ComponentProps<typeof TextField>, "value" | "onChange"> {
  notation: Notation;
  value: JsonValue | undefined;
  onChange: (value: JsonValue | undefined) => void;
}

/** What is typed stays as typed, and the form cannot be sent while it is wrong. */
export function TypedField({ notation, value, onChange, ...rest }: TypedFieldProps) {
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<{ text: string; value: JsonValue | undefined }>();
  if (typed && !isSame(typed.value, value)) setTyped(undefined);
  const text = typed?.text ?? (value === undefined ? "" : notation.write(value));
  const { problem = "" } = notation.read(text);
  useEffect(() => input.current?.setCustomValidity(problem), [problem]);
  return (
    <TextField
      {...rest}
      ref={input}
      autoComplete="off"
      value={text}
      error={(text || typed) && problem}
      onChange={({ target }) => {
        const read = notation.read(target.value);
        setTyped({ text: target.value, value: read.problem ? value : read.value });
        if (!read.problem) onChange(read.value);
      }}
    />
  );
}
