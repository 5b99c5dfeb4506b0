import type { ReactNode } from "react";
import { useAction } from "../api/useAction";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { ErrorText } from "./States";

interface ConfirmDialogProps {
  title: string;
  /** The words on the button that does it. */
  confirm: string;
  act: () => Promise<unknown>;
  onClose: () => void;
  /** What will follow. */
  children: ReactNode;
}

/** Asks before something that cannot be undone. The way out comes first, and so has the focus. */
export function ConfirmDialog({ title, confirm, act, onClose, children }: ConfirmDialogProps) {
  const action = useAction(() => act().then(onClose));
  return (
    <Dialog title={title} onClose={onClose}>
      <p>{children}</p>
      <ErrorText error={action.error} />
      <div className="row">
        <Button onClick={onClose}>Go back</Button>
        <Button variant="danger" busy={action.busy} onClick={action.run}>
          {confirm}
        </Button>
      </div>
    </Dialog>
  );
}
