import "./menu.css";
import { useId, useRef, useState } from "react";
import { Link } from "wouter";
import { useMyGames } from "../activity/myGames";
import { gameAtStake, signOut } from "../activity/signOut";
import { useKnownMe, useMyId } from "../api/session";
import { Button, IconButton, LinkButton } from "../ui/Button";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { useDoors } from "./returnPath";

/** The header's menu. As a popover, it closes by itself on Escape or a click elsewhere. */
export function AccountMenu() {
  const myId = useMyId();
  const me = useKnownMe();
  const doors = useDoors();
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  const close = () => menu.current?.hidePopover();
  const isPlaying = gameAtStake(useMyGames(), myId) !== undefined;
  const [asking, setAsking] = useState(false);

  function leave() {
    close();
    if (isPlaying) setAsking(true);
    else void signOut();
  }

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
        {item("/study", "Study boards")}
        {item("/import", "Import games")}
        {item("/settings", "Settings")}
        <hr />
        {(!myId || me?.guest) && item(doors.register, "Create an account")}
        {me?.guest && item(doors.signIn, "Sign in")}
        {/* A guest who signed out would have no way back in. */}
        {myId && !me?.guest && (
          <button type="button" disabled={!me} onClick={leave}>
            Sign out
          </button>
        )}
      </div>
      {asking && (
        <ConfirmDialog
          title="Sign out during your game?"
          confirm="Sign out"
          act={signOut}
          onClose={() => setAsking(false)}
        >
          The game goes on without you, and you will lose it.
        </ConfirmDialog>
      )}
    </>
  );
}
