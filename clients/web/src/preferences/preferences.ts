import { stored, useStored } from "./stored";

export interface Preferences {
  theme: "system" | "light" | "dark";
  sound: boolean;
  /** Mark the squares to which the chosen chess piece can go. */
  showLegalMoves: boolean;
  showCoordinates: boolean;
  /** Promote to a queen without asking. */
  alwaysQueen: boolean;
}

export const preferences = stored<Preferences>("preferences", {
  theme: "system",
  sound: true,
  showLegalMoves: true,
  showCoordinates: true,
  alwaysQueen: false,
});

export const usePreferences = () => useStored(preferences);

/** Keeps the document in the preferred theme. */
export function followTheme() {
  const apply = () => (document.documentElement.dataset.theme = preferences.get().theme);
  apply();
  preferences.subscribe(apply);
}
