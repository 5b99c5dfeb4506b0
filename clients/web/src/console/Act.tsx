import { type ChangeEvent, type ComponentProps, type ReactNode, useState } from "react";
import { useAction } from "../api/useAction";
import { ActionForm } from "../ui/ActionForm";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { SelectField, TextField } from "../ui/Field";
import { explain, refresh } from "./data";

export interface Question extends Omit<ComponentProps<"input">, "value"> {
  label: string;
  hint?: string;
  initial?: string;
  /** Makes it a list of values and their labels. */
  options?: [string, string][];
}

interface ActProps<Name extends string> {
  /** The words on the button that opens the form, and on the one that sends it. */
  label: string;
  title: string;
  /** For what harms nobody. */
  mild?: boolean;
  ask?: Record<Name, Question>;
  /** A sentence that it gives is shown, for an effect that the page cannot show. */
  act: (answers: Record<Name, string>) => Promise<unknown>;
  /** What will follow. */
  children: ReactNode;
}

/** A button that asks, acts, and then reads the page again. */
export function Act<Name extends string = never>(props: ActProps<Name>) {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>{props.label}</Button>
      {isOpen && (
        <Dialog title={props.title} onClose={close}>
          <Form {...props} close={close} />
        </Dialog>
      )}
    </>
  );
}

function Form<Name extends string>({ label, mild, ask, act, close, children }: ActProps<Name> & { close: () => void }) {
  const questions = Object.entries<Question>(ask ?? {}) as [Name, Question][];
  const [answers, setAnswers] = useState(
    Object.fromEntries(questions.map(([name, { initial = "" }]) => [name, initial])) as Record<Name, string>,
  );
  const [outcome, setOutcome] = useState<string>();
  const action = useAction(async () => {
    const result = await act(answers).catch(explain);
    if (typeof result === "string") setOutcome(result);
    else close();
    refresh();
  });

  if (outcome) {
    return (
      <>
        <p role="alert">{outcome}</p>
        {/* eslint-disable-next-line jsx-a11y/no-autofocus -- The button that had the focus is gone. */}
        <Button autoFocus onClick={close}>
          Done
        </Button>
      </>
    );
  }
  return (
    <ActionForm action={action} submit={label} variant={mild ? "primary" : "danger"} error={action.error}>
      {/* With nothing to ask, this takes the first focus, so that a second Enter does not confirm. */}
      <p tabIndex={ask ? undefined : -1} className="consequence">
        {children}
      </p>
      {questions.map(([name, { options, initial, ...field }]) => {
        const control = {
          defaultValue: initial,
          onChange: ({ target }: ChangeEvent<{ value: string }>) => setAnswers({ ...answers, [name]: target.value }),
        };
        return options ? (
          <SelectField key={name} label={field.label} {...control}>
            {options.map(([value, text]) => (
              <option key={value} value={value}>
                {text}
              </option>
            ))}
          </SelectField>
        ) : (
          <TextField key={name} autoComplete="off" {...field} {...control} />
        );
      })}
    </ActionForm>
  );
}

export const WHY = { reason: { label: "Reason", hint: "For the audit log.", maxLength: 200 } };
