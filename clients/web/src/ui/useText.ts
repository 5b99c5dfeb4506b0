import { type ChangeEvent, useState } from "react";

/** What a text field holds, as props to spread on it. */
export function useText(initial = "") {
  const [value, setValue] = useState(initial);
  return { value, onChange: ({ target }: ChangeEvent<{ value: string }>) => setValue(target.value) };
}
