import { type ReactNode, useEffect, useRef } from "react";
import type { Action } from "../api/useAction";
import { Button } from "./Button";
import { ErrorText } from "./States";

interface ActionFormProps {
  action: Action<[]>;
  /** The words on the button. */
  submit: string;
  variant?: "primary" | "danger";
  /** The error that belongs to none of the fields. */
  error: unknown;
  children: ReactNode;
}

/** A form that runs an action. */
export function ActionForm({ action, submit, variant = "primary", error, children }: ActionFormProps) {
  const form = useRef<HTMLFormElement>(null);
  // The field at fault may be far from the button.
  useEffect(() => {
    if (action.error) form.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [action.error]);
  return (
    <form
      ref={form}
      className="stack"
      onChange={action.clear}
      onSubmit={(event) => {
        event.preventDefault();
        action.run();
      }}
    >
      {children}
      <ErrorText error={error} />
      <Button type="submit" variant={variant} busy={action.busy}>
        {submit}
      </Button>
    </form>
  );
}
