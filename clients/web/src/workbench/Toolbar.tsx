import { reasonLabel, scoreLabel } from "../catalog/results";
import { useStored } from "../preferences/stored";
import { StepButtons } from "../table/StepButtons";
import { useStepKeys } from "../table/useStepping";
import { Button } from "../ui/Button";
import { Checkbox } from "../ui/Field";
import type { Position } from "./api";
import { change, goTo, type Shown, wanted } from "./bench";
import { bots } from "./useBots";
import { look } from "./Viewer";
import { seatName } from "./words";

function situation({ outcome, movers }: Position): string {
  if (outcome) return `Over: ${scoreLabel(outcome)} · ${reasonLabel(outcome)}`;
  return movers.length > 0 ? `${new Intl.ListFormat("en-GB").format(movers.map(seatName))} to move` : "Nobody can move";
}

/** Where the game stands, and the ways through it. */
export function Toolbar({ shown: { script, trial, replay } }: { shown: Shown }) {
  const { position, moves } = replay;
  const { levels, isPaused } = useStored(bots);
  const { asTree } = useStored(look);
  // From what was asked for, so that quick steps add up.
  const ply = Math.min(useStored(wanted).step ?? Infinity, moves.length);
  const stepping = { ply, isLatest: ply === moves.length, goTo };
  useStepKeys(stepping);
  if (!position) return null;
  const hasBots = !script.freeFormMoves && position.views.some((_, seat) => seat < trial.seats && levels[seat]);

  return (
    <div className="row toolbar">
      <div className="steps">
        <StepButtons stepping={stepping} />
      </div>
      <p role="status">
        <strong>{situation(position)}</strong>{" "}
        <span className="muted small">
          Step {position.step} of {moves.length}
        </span>
      </p>
      {position.step < trial.moves.length && (
        <Button
          icon="play"
          title="Drops the later moves"
          onClick={() => change({ moves: trial.moves.slice(0, position.step), step: undefined })}
        >
          Play on from here
        </Button>
      )}
      {hasBots && (
        <Checkbox label="Pause bots" checked={isPaused} onChange={() => bots.update({ isPaused: !isPaused })} />
      )}
      {script.board && (
        <Checkbox label="Show views as trees" checked={asTree} onChange={() => look.update({ asTree: !asTree })} />
      )}
    </div>
  );
}
