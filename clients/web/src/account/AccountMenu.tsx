import "./menu.css";
import { useId, useRef } from "react";
import { Link } from "wouter";
import { client } from "../api/client";
import { useMe, useMyId } from "../api/session";
import { useAction } from "../api/useAction";
import { Button, IconButton, LinkButton } from "../ui/Button";
import { ErrorText } from "../ui/States";
import { useDoors } from "./returnPath";

/** The header's menu. As a popover, it closes by itself on Escape or a click elsewhere. */
export function AccountMenu() {
  const myId = useMyId();
  const me = useMe();
  const doors = useDoors();
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  const close = () => menu.current?.hidePopover();
  const signOut = useAction(() => client.accounts.logout({}).then(close));

  const item = (href: string, label: string) => (
    <Link href={href} onClick={close}>
      {label}
    </Link>
  );

  return (
    <>
      {myId ? (
        <Button className="account-button" variant="quiet" icon="user" popoverTarget={id}>
          <span className="visually-hidden">Account: </span>
          <bdi>{me?.name ?? "…"}</bdi>
        </Button>
      ) : (
        <>
          <LinkButton href={doors.signIn} variant="quiet" icon="user">
            Sign in
          </LinkButton>
          <IconButton icon="menu" label="More" popoverTarget={id} />
        </>
      )}
      <div id={id} ref={menu} popover="auto" className="account-menu">
        {myId && item(`/players/${myId}`, "Profile")}
        {item("/import", "Import games")}
        {item("/settings", "Settings")}
        <hr />
        {(!myId || me?.guest) && item(doors.register, "Create an account")}
        {me?.guest && item(doors.signIn, "Sign in")}
        {/* A guest who signed out would have no way back in. */}
        {myId && !me?.guest && (
          <button type="button" disabled={!me} onClick={signOut.run}>
            Sign out
          </button>
        )}
        <ErrorText error={signOut.error} />
      </div>
    </>
  );
}
