import { useState } from "react";
import { useAction } from "../api/useAction";
import { GameTypePicker } from "../catalog/GameTypePicker";
import { TimeControlPicker } from "../catalog/TimeControlPicker";
import { type ClockChoice, clockLabel } from "../catalog/timeControls";
import { BOT_AFTER_SECONDS, searches, startSearch, type Wish } from "../matchmaking/search";
import Searching from "../matchmaking/Searching";
import { stored, useStored } from "../preferences/stored";
import { ActionForm } from "../ui/ActionForm";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Checkbox } from "../ui/Field";
import { Card } from "../ui/Page";
import { ErrorText } from "../ui/States";

const POOLS: [string, ClockChoice][] = [
  ["Bullet", { initial: 60 }],
  ["Blitz", { initial: 180, increment: 2 }],
  ["Blitz", { initial: 300, increment: 3 }],
  ["Rapid", { initial: 600 }],
  ["Rapid", { initial: 900, increment: 10 }],
];

const lastWish = stored<Wish>("quick-match", { gameType: "chess", clock: {}, rated: true, orBot: true });

export function QuickMatch() {
  const wish = useStored(lastWish);
  const search = useStored(searches).current;
  const [choosingClock, setChoosingClock] = useState(false);
  const start = useAction((clock: ClockChoice) => startSearch({ ...wish, clock }));
  const startOther = useAction(() => startSearch(wish).then(() => setChoosingClock(false)));

  return (
    <Card title="Quick match">
      {search ? (
        <Searching search={search} />
      ) : (
        <>
          <GameTypePicker twoPlayers value={wish.gameType} onChange={(gameType) => lastWish.update({ gameType })} />
          <div className="pools" role="group" aria-label="Choose a clock to start">
            {POOLS.map(([speed, clock]) => (
              <Button key={clockLabel(clock)} busy={start.busy} onClick={() => start.run(clock)}>
                <strong>{clockLabel(clock)}</strong> {speed}
              </Button>
            ))}
            <Button busy={start.busy} onClick={() => setChoosingClock(true)}>
              <strong>Other</strong> or no clock
            </Button>
          </div>
          <ErrorText error={start.error} />
          <div className="quick-options small">
            <Checkbox label="Rated" checked={wish.rated} onChange={() => lastWish.update({ rated: !wish.rated })} />
            <Checkbox
              label={`Play a bot if nobody comes in ${BOT_AFTER_SECONDS} s`}
              checked={wish.orBot}
              onChange={() => lastWish.update({ orBot: !wish.orBot })}
            />
          </div>
        </>
      )}
      {choosingClock && (
        <Dialog title="Quick match" onClose={() => setChoosingClock(false)}>
          <ActionForm action={startOther} submit="Find an opponent" error={startOther.error}>
            <TimeControlPicker value={wish.clock} onChange={(clock) => lastWish.update({ clock })} />
</ActionForm>
        </Dialog>
      )}
    </Card>
  );
}
