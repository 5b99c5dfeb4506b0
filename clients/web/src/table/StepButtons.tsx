import { IconButton } from "../ui/Button";
import { classes } from "../ui/classes";
import type { Stepping } from "./useStepping";

export function StepButtons({ stepping: { ply, isLatest, goTo } }: { stepping: Stepping }) {
  return (
    <>
      <IconButton icon="first" label="First position" busy={ply === 0} onClick={() => goTo(0)} />
      <IconButton icon="previous" label="Previous move" repeatable busy={ply === 0} onClick={() => goTo(ply - 1)} />
      <IconButton icon="next" label="Next move" repeatable busy={isLatest} onClick={() => goTo(ply + 1)} />
      <IconButton
        icon="last"
        label="Latest position"
        className={classes(!isLatest && "behind")}
        busy={isLatest}
        onClick={() => goTo(Infinity)}
      />
    </>
  );
}
