import type { ComponentProps } from "react";
import { TextField } from "../ui/Field";

export function CurrentPassword(props: Omit<ComponentProps<typeof TextField>, "label">) {
  return <TextField label="Current password" type="password" autoComplete="current-password" required {...props} />;
}
