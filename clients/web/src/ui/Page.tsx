import { type ReactNode, useId } from "react";
import { classes } from "./classes";
import { useTitle } from "./title";

interface Titled {
  title: string;
  /** Buttons or links beside the title. */
  actions?: ReactNode;
  children?: ReactNode;
}

/** A page's frame: its heading, its width and the window's title. */
export function Page({ title, actions, width, children }: Titled & { width?: "narrow" | "medium" }) {
  useTitle(title);
  return (
    <div className={classes("page stack", width)}>
      <div className="heading">
        <h1>{title}</h1>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

/** A titled section of a page. A `flush` one lets a list or a table run to its edges. */
export function Card({ title, actions, flush, children }: Titled & { flush?: boolean }) {
  const id = useId();
  return (
    <section className={classes("card", flush && "flush")} aria-labelledby={id}>
      <div className="heading">
        <h2 id={id}>{title}</h2>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </section>
  );
}
