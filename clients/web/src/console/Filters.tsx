import { useSearchParams } from "wouter";
import { Button } from "../ui/Button";
import { SelectField, TextField } from "../ui/Field";

/** A filter's value by its name. Filters are in the address, so that a list can be linked to and gone back to. */
export function useFilter(): (name: string) => string {
  const [params] = useSearchParams();
  return (name) => params.get(name) ?? "";
}

interface FiltersProps {
  /** By name: a label, and for a list the labels of its values. The empty value is the default. */
  filters: Record<string, { label: string; options?: Record<string, string> }>;
  submit?: string;
}

export function Filters({ filters, submit = "Filter" }: FiltersProps) {
  const [params, setParams] = useSearchParams();
  function apply(form: HTMLFormElement | null) {
    const entries = [...new FormData(form ?? undefined)].map(([name, value]) => [name, (value as string).trim()]);
    setParams(new URLSearchParams(entries.filter(([, value]) => value)), { replace: true });
  }
  return (
    <form
      className="filters"
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        apply(event.currentTarget);
      }}
    >
      {Object.entries(filters).map(([name, { label, options }]) => {
        const value = params.get(name) ?? "";
        return options ? (
          <SelectField key={name} {...{ name, label, value }} onChange={({ target }) => apply(target.form)}>
            {Object.entries(options).map(([option, text]) => (
              <option key={option} value={option}>
                {text}
              </option>
            ))}
          </SelectField>
        ) : (
          <TextField
            key={name}
            {...{ name, label }}
            autoComplete="off"
            // A link can change the address while the field is on the page.
            ref={(input) => {
              if (input && input.dataset.applied !== value) input.value = input.dataset.applied = value;
            }}
          />
        );
      })}
      {Object.values(filters).some(({ options }) => !options) && <Button type="submit">{submit}</Button>}
    </form>
  );
}
