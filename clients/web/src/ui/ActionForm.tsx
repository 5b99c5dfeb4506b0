import type { ReactNode } from "react";
import type { Action } from "../api/useAction";
import { Button } from "./Button";
import { ErrorText } from "./States";

interface ActionFormProps {
  action: Action<[]>;
  /** The words on the button. */
  submit: string;
  /** The error that belongs to none of the fields. */
  error: unknown;
  children: ReactNode;
}

/** A form that runs an action. */
export function ActionForm({ action, submit, error, children }: ActionFormProps) {
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        action.run();
      }}
    >
      {children}
      <ErrorText error={error} />
      <Button type="submit" variant="primary" busy={action.busy}>
        {submit}
      </Button>
    </form>
  );
}
