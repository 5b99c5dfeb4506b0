import type { ComponentProps, ReactNode } from "react";
import { Link } from "wouter";
import { classes } from "./classes";
import { Icon, type IconName } from "./Icon";

interface Look {
  variant?: "primary" | "danger" | "quiet";
  icon?: IconName;
}

interface ButtonProps extends Look, ComponentProps<"button"> {
  /** Ignores presses but keeps the focus, which `disabled` would lose. */
  busy?: boolean;
  /** Counts every click of a quick series. Other buttons ignore all but the first. */
  repeatable?: boolean;
}

export function Button(props: ButtonProps) {
  const { variant, icon, busy = false, repeatable, className, children, onClick, ...rest } = props;
  return (
    <button
      type="button"
      className={classes("button", variant, repeatable && "repeatable", className)}
      aria-disabled={busy || undefined}
      onClick={(event) => {
        if (busy) event.preventDefault();
        else onClick?.(event);
      }}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function IconButton({ label, className, ...rest }: ButtonProps & { icon: IconName; label: string }) {
  return <Button variant="quiet" className={classes("square", className)} aria-label={label} title={label} {...rest} />;
}

export function LinkButton({ href, variant, icon, children }: Look & { href: string; children: ReactNode }) {
  return (
    <Link href={href} className={classes("button", variant)}>
      {icon && <Icon name={icon} />}
      {children}
    </Link>
  );
}
