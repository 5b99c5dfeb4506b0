import { useAction } from "../api/useAction";
import { PlayerName } from "../listing/PlayerName";
import { Button } from "../ui/Button";
import { Card } from "../ui/Page";
import { Empty, ErrorText, Loaded } from "../ui/States";
import { setBlocked, useBlocks } from "./blocks";

export function BlockedPlayers() {
  const blocks = useBlocks();
  return (
    <Card title="Blocked players" flush>
      <Loaded query={blocks}>
        {(list) =>
          list.length === 0 ? (
            <Empty title="Nobody">You can block a player from a game, or from their page.</Empty>
          ) : (
            <ul>
              {list.map(({ playerId, name }) => (
                <Row key={playerId} playerId={playerId} name={name} isBlocked={blocks.isBlocked(playerId)} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}

/** It stays after an unblock, so that a slip can be undone. */
function Row({ playerId, name, isBlocked }: { playerId: string; name: string; isBlocked: boolean }) {
  const change = useAction(() => setBlocked(playerId, !isBlocked));
  const verb = isBlocked ? "Unblock" : "Block again";
  return (
    <li className="setting">
      <PlayerName playerId={playerId} name={name} />
      <Button aria-label={`${verb} ${name}`} busy={change.busy} onClick={change.run}>
        {verb}
      </Button>
      <ErrorText error={change.error} />
    </li>
  );
}
