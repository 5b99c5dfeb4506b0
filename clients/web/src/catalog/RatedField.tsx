import { Checkbox } from "../ui/Field";
import type { GameChoice } from "./GameFields";

interface RatedFieldProps {
  label?: string;
  choice: GameChoice;
  checked: boolean;
  onChange: (rated: boolean) => void;
}

export function RatedField({ label = "Rated", choice, checked, onChange }: RatedFieldProps) {
  if (choice.options) return <p className="checkbox muted">Casual: only the default options can be rated.</p>;
  return <Checkbox label={label} checked={checked} onChange={({ target }) => onChange(target.checked)} />;
}
