import { useState } from "react";
import { Choices } from "../ui/Choices";
import { NumberField } from "../ui/NumberField";
import { type ClockChoice, clockLabel } from "./timeControls";

const PRESETS: ClockChoice[] = [
  {},
  { initial: 60 },
  { initial: 180, increment: 2 },
  { initial: 300, increment: 3 },
  { initial: 600 },
  { initial: 900, increment: 10 },
  { perMove: 30 },
  { perMove: 86_400 },
];

const CUSTOM = "Custom";

interface TimeControlPickerProps {
  value: ClockChoice;
  onChange: (clock: ClockChoice) => void;
  /** Leaves out "No clock". */
  timedOnly?: boolean;
}

export function TimeControlPicker({ value, onChange, timedOnly = false }: TimeControlPickerProps) {
  const labels = PRESETS.slice(timedOnly ? 1 : 0).map(clockLabel);
  const [custom, setCustom] = useState(!labels.includes(clockLabel(value)));
  const { initial = 600, increment = 0 } = value;

  function choose(label: string) {
    setCustom(label === CUSTOM);
    onChange(PRESETS.find((preset) => clockLabel(preset) === label) ?? { initial, increment });
  }

  return (
    <>
      <Choices
        label="Clock"
        options={[...labels, CUSTOM].map((label) => ({ value: label, label }))}
        value={custom ? CUSTOM : clockLabel(value)}
        onChange={choose}
      />
      {custom && (
        <div className="field-row">
          <NumberField
            label="Minutes each"
            value={initial / 60}
            min={0.25}
            max={43_200}
            step={0.25}
            onChange={(minutes) => onChange({ initial: minutes * 60, increment })}
          />
          <NumberField
            label="Seconds added a move"
            value={increment}
            min={0}
            max={3600}
            onChange={(seconds) => onChange({ initial, increment: seconds })}
          />
        </div>
      )}
    </>
  );
}
