import { type ComponentProps, type ReactNode, useId } from "react";
import { ErrorText } from "./States";

interface Labelled {
  label: string;
  hint?: string | undefined;
  error?: unknown;
}

interface ControlProps {
  id: string;
  "aria-describedby": string;
  "aria-invalid": boolean;
}

/** Ties a label, a hint and an error to any control. */
export function Field({ label, hint, error, children }: Labelled & { children: (props: ControlProps) => ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": `${id}-notes`, "aria-invalid": Boolean(error) })}
      <div id={`${id}-notes`} className="field-notes">
        {hint && <p className="muted small">{hint}</p>}
        <ErrorText error={error} />
      </div>
    </div>
  );
}

export function TextField({ label, hint, error, ...input }: Labelled & ComponentProps<"input">) {
  return (
    <Field label={label} hint={hint} error={error}>
      {(control) => <input className="input" {...control} {...input} />}
    </Field>
  );
}

export function SelectField({ label, hint, error, ...select }: Labelled & ComponentProps<"select">) {
  return (
    <Field label={label} hint={hint} error={error}>
      {(control) => <select className="input" {...control} {...select} />}
    </Field>
  );
}

export function Checkbox({ label, ...input }: { label: string } & ComponentProps<"input">) {
  return (
    <label className="checkbox">
      <input type="checkbox" {...input} />
      {label}
    </label>
  );
}
