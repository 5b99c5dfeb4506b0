import { type KeyboardEvent, type ReactNode, useId } from "react";

interface TabsProps<Value> {
  label: string;
  tabs: readonly { value: Value; label: string }[];
  value: Value;
  onChange: (value: Value) => void;
  /** The selected tab's panel. */
  children: ReactNode;
}

export function Tabs<Value extends string>({ label, tabs, value, onChange, children }: TabsProps<Value>) {
  const id = useId();
  const selected = tabs.findIndex((tab) => tab.value === value);

  function step(event: KeyboardEvent) {
    const index = { ArrowLeft: selected - 1, ArrowRight: (selected + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    const tab = index === undefined ? undefined : tabs.at(index);
    if (!tab) return;
    event.preventDefault();
    onChange(tab.value);
    document.getElementById(id + tab.value)?.focus();
  }

  return (
    <div className="stack">
      <div className="tabs" role="tablist" aria-label={label}>
        {tabs.map((tab) => (
          <button
            key={tab.value}
            id={id + tab.value}
            type="button"
            role="tab"
            aria-selected={tab.value === value}
            aria-controls={id}
            tabIndex={tab.value === value ? 0 : -1}
            onKeyDown={step}
            onClick={() => {
              onChange(tab.value);
            }}
          >
            {tab.label}
          </button>
        ))}
      </div>
      <div id={id} role="tabpanel" aria-labelledby={id + value}>
        {children}
      </div>
    </div>
  );
}
