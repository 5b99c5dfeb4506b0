import { Choices } from "../ui/Choices";
import { capitalize } from "./words";

interface BotLevelPickerProps {
  levels: readonly string[];
  value: string;
  onChange: (level: string) => void;
}

export function BotLevelPicker({ levels, ...choice }: BotLevelPickerProps) {
  return <Choices label="Level" options={levels.map((value) => ({ value, label: capitalize(value) }))} {...choice} />;
}
