import type { ReactNode } from "react";
import { classes } from "../ui/classes";
import { ErrorText } from "../ui/States";

interface SettingProps {
  title: string;
  text: ReactNode;
  /** Puts the controls under the text on a narrow screen. */
  wordy?: boolean;
  error?: unknown;
  children?: ReactNode;
}

export function Setting({ title, text, wordy, error, children }: SettingProps) {
  return (
    <div className={classes("setting", wordy && "wordy")}>
      <div>
        <h3>{title}</h3>
        <p className="muted">{text}</p>
      </div>
      {children}
      <ErrorText error={error} />
    </div>
  );
}
