import { useEffect, useRef, useState } from "react";
import { useAction } from "../api/useAction";
import { fitChoice, GameFields } from "../catalog/GameFields";
import { hasBots, useCatalog } from "../catalog/gameTypes";
import { RatedField } from "../catalog/RatedField";
import { TimeControlPicker } from "../catalog/TimeControlPicker";
import { type ClockChoice, clockLabel, isSlow } from "../catalog/timeControls";
import { BOT_AFTER_SECONDS, searches, startSearch, type Wish } from "../matchmaking/search";
import { Searching } from "../matchmaking/Searching";
import { SlowTicket } from "../matchmaking/SlowTicket";
import { stored, useStored } from "../preferences/stored";
import { ActionForm } from "../ui/ActionForm";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Checkbox } from "../ui/Field";
import { Card } from "../ui/Page";
import { ErrorText } from "../ui/States";
import { NamedQueues } from "./NamedQueues";

const POOLS: [string, ClockChoice][] = [
  ["Bullet", { initial: 60 }],
  ["Blitz", { initial: 180, increment: 2 }],
  ["Blitz", { initial: 300, increment: 3 }],
  ["Rapid", { initial: 600 }],
  ["Rapid", { initial: 900, increment: 10 }],
];

const OR_BOT = `Play a bot if nobody comes in ${BOT_AFTER_SECONDS} s`;

const lastWish = stored<Wish>("quick-match", { gameType: "chess", clock: {}, rated: true, orBot: true });

export function QuickMatch() {
  const catalog = useCatalog();
  const last = useStored(lastWish);
  const game = fitChoice(catalog, last);
  const offersBot = hasBots(catalog, game.gameType);
  const wish = { ...last, ...game, rated: last.rated && !game.options, orBot: last.orBot && offersBot };
  const search = useStored(searches).current;
  const [choosingClock, setChoosingClock] = useState(false);
  const start = useAction((clock: ClockChoice) => startSearch({ ...wish, clock }), JSON.stringify(wish));
  // A grid's fields keep what was typed, and `wish` only what was valid.
  const form = useRef<HTMLFormElement>(null);
  const ifValid = (act: () => void) => () => {
    if (form.current?.reportValidity()) act();
  };
  // A slow game's opponent may be hours away, so there a bot has to be asked for.
  const [orBotIfSlow, setOrBotIfSlow] = useState(false);
  const asksAgain = offersBot && isSlow(wish.clock);
  const startOther = useAction(async () => {
    await startSearch(asksAgain ? { ...wish, orBot: orBotIfSlow } : wish);
    setChoosingClock(false);
  });

  // The button that starts or cancels a search goes, and would take the focus with it.
  const frame = useRef<HTMLDivElement>(null);
  const shownSearch = useRef(search);
  useEffect(() => {
    if (search !== shownSearch.current && document.activeElement === document.body) frame.current?.focus();
    shownSearch.current = search;
  }, [search]);

  return (
    <Card title="Quick match">
      <div ref={frame} className="quick-match stack" tabIndex={-1}>
        <SlowTicket />
        {search ? (
          <Searching search={search} />
        ) : (
          <form ref={form} className="stack" onSubmit={(event) => event.preventDefault()}>
            <GameFields value={game} onChange={lastWish.update} />
            <fieldset>
              <legend>Choose a clock to start</legend>
              <div className="pools">
                {POOLS.map(([speed, clock]) => (
                  <Button key={clockLabel(clock)} busy={start.busy} onClick={ifValid(() => start.run(clock))}>
                    <strong>{clockLabel(clock)}</strong> {speed}
                  </Button>
                ))}
                <Button busy={start.busy} onClick={ifValid(() => setChoosingClock(true))}>
                  <strong>Other</strong> or no clock
                </Button>
              </div>
            </fieldset>
            <ErrorText error={start.error} />
            <NamedQueues orBot={wish.orBot} />
            <div className="quick-options small">
              <RatedField choice={game} checked={wish.rated} onChange={(rated) => lastWish.update({ rated })} />
              {offersBot && (
                <Checkbox
                  label={OR_BOT}
                  checked={wish.orBot}
                  onChange={() => lastWish.update({ orBot: !wish.orBot })}
                />
              )}
            </div>
          </form>
        )}
      </div>
      {choosingClock && (
        <Dialog title="Quick match" onClose={() => setChoosingClock(false)}>
          <ActionForm action={startOther} submit="Find an opponent" error={startOther.error}>
            <TimeControlPicker value={wish.clock} onChange={(clock) => lastWish.update({ clock })} />
            {asksAgain && (
              <Checkbox label={OR_BOT} checked={orBotIfSlow} onChange={() => setOrBotIfSlow(!orBotIfSlow)} />
            )}
          </ActionForm>
        </Dialog>
      )}
    </Card>
  );
}
