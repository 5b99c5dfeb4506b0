import "./study.css";
import { useState } from "react";
import { useShared } from "../api/listeners";
import { useMyId } from "../api/session";
import { usePagedList } from "../api/usePagedList";
import { GameRow } from "../listing/GameRow";
import { Button, IconButton, LinkButton } from "../ui/Button";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { Page } from "../ui/Page";
import { Empty, Paged } from "../ui/States";
import { deleteAllBoards, deletedBoards, listBoards } from "./boards";
import { DeleteBoardDialog } from "./DeleteBoardDialog";

/** The player's imported games, and the boards on which they play every side. */
export default function StudyPage() {
  const myId = useMyId();
  const list = usePagedList(myId, (pageToken) => listBoards(pageToken, 20));
  const deleted = useShared(deletedBoards);
  const boards = list.data?.filter(({ id }) => !deleted.has(id));
  const [deletingId, setDeletingId] = useState<string>();
  const [deletingAll, setDeletingAll] = useState(false);

  const actions = (
    <>
      <LinkButton href="/import" icon="plus">
        Import
      </LinkButton>
      {Boolean(boards?.length) && (
        <Button icon="trash" onClick={() => setDeletingAll(true)}>
          Delete all
        </Button>
      )}
    </>
  );
  const empty = <Empty title="No study boards">Import a game, or start one in which you play every side.</Empty>;

  return (
    <Page title="Study boards" width="medium" actions={actions}>
      <div className="card flush">
        {myId ? (
          <Paged list={{ ...list, data: boards }} empty={!list.more && empty}>
            {(games) => (
              <ul className="study-boards" aria-label="Study boards">
                {games.map((game) => (
                  <GameRow key={game.id} game={game}>
                    <IconButton icon="trash" label="Delete" onClick={() => setDeletingId(game.id)} />
                  </GameRow>
                ))}
              </ul>
            )}
          </Paged>
        ) : (
          empty
        )}
      </div>
      {deletingId && <DeleteBoardDialog gameId={deletingId} onClose={() => setDeletingId(undefined)} />}
      {deletingAll && (
        <ConfirmDialog
          title="Delete all your study boards?"
          confirm="Delete all"
          act={() => deleteAllBoards().finally(list.reload)}
          onClose={() => setDeletingAll(false)}
        >
          They are gone for good. Your games against people and bots stay.
        </ConfirmDialog>
      )}
    </Page>
  );
}
