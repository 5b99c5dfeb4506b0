import { ConfirmDialog } from "../ui/ConfirmDialog";
import { deleteBoards } from "./boards";

interface DeleteBoardDialogProps {
  gameId: string;
  onDeleted?: () => void;
  onClose: () => void;
}

export function DeleteBoardDialog({ gameId, onDeleted, onClose }: DeleteBoardDialogProps) {
  const act = () => deleteBoards([gameId]).then(onDeleted);
  return (
    <ConfirmDialog title="Delete this board?" confirm="Delete" act={act} onClose={onClose}>
      Its moves are gone for good, and links to it stop working.
    </ConfirmDialog>
  );
}
