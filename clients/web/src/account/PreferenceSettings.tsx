import { preferences, usePreferences } from "../preferences/preferences";
import { Choices } from "../ui/Choices";
import { Checkbox } from "../ui/Field";
import { Card } from "../ui/Page";

const THEMES = [
  { value: "system", label: "Match the device" },
  { value: "light", label: "Light" },
  { value: "dark", label: "Dark" },
] as const;

const SWITCHES = [
  ["sound", "Play sounds"],
  ["showCoordinates", "Show coordinates on the board"],
  ["showLegalMoves", "Mark where a chess piece can go"],
  ["alwaysQueen", "Promote to a queen without asking"],
] as const;

export function PreferenceSettings() {
  const chosen = usePreferences();
  return (
    <Card title="On this device">
      <Choices
        label="Theme"
        options={THEMES}
        value={chosen.theme}
        onChange={(theme) => preferences.update({ theme })}
      />
      <div>
        {SWITCHES.map(([name, label]) => (
          <Checkbox
            key={name}
            label={label}
            checked={chosen[name]}
            onChange={({ target }) => preferences.update({ [name]: target.checked })}
          />
        ))}
      </div>
    </Card>
  );
}
