import { type Tournament, TournamentState } from "@turnhall/sdk";
import { classes } from "../ui/classes";
import { stageLabel } from "./words";

const TONES: Partial<Record<TournamentState, string>> = {
  [TournamentState.OPEN]: "good",
  [TournamentState.RUNNING]: "warning",
  [TournamentState.CANCELLED]: "bad",
};

export function StageBadge({ tournament }: { tournament: Tournament }) {
  return <span className={classes("badge", TONES[tournament.state])}>{stageLabel(tournament)}</span>;
}
