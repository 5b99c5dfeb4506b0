import {
  type CreateTournamentRequestSchema,
  durationFromMs,
  type JsonObject,
  type MessageInitShape,
  timestampFromDate,
} from "@turnhall/sdk";
import { type ClockChoice, toTimeControl } from "../../catalog/timeControls";

/** A tournament as its form holds it. Times are in seconds, and what is empty or 0 is left to the server. */
export const FIRST_DRAFT = {
  name: "",
  format: "swiss",
  gameType: "chess",
  options: undefined as JsonObject | undefined,
  clock: { initial: 180, increment: 2 } as ClockChoice,
  rated: false,
  private: false,
  /** As a `datetime-local` input gives it. */
  startTime: "",
  roundBreak: 30,
  rounds: "",
  lateEntry: false,
  halfPointBye: false,
  doubleRoundRobin: false,
  replays: 2,
  maxEntrants: "",
  firstMoveTimeout: 0,
  maxMissedRounds: 2,
  tieBreaks: [] as string[],
};

export type Draft = typeof FIRST_DRAFT;

export interface DraftProps {
  draft: Draft;
  change: (change: Partial<Draft>) => void;
  errors: Partial<Record<keyof Draft, unknown>>;
}

/** Leaves out the options of the formats that were not chosen, which the server would refuse. */
export function toRequest(draft: Draft): MessageInitShape<typeof CreateTournamentRequestSchema> {
  const { name, format, gameType, options, lateEntry, maxMissedRounds, tieBreaks } = draft;
  return {
    name,
    format,
    gameType,
    options,
    rated: draft.rated && !options,
    maxMissedRounds,
    tieBreaks,
    private: draft.private,
    timeControl: toTimeControl(draft.clock),
    startTime: draft.startTime ? timestampFromDate(new Date(draft.startTime)) : undefined,
    roundBreak: durationFromMs(draft.roundBreak * 1000),
    maxEntrants: Number(draft.maxEntrants),
    firstMoveTimeout: draft.firstMoveTimeout ? durationFromMs(draft.firstMoveTimeout * 1000) : undefined,
    ...(format === "swiss" && {
      rounds: Number(draft.rounds),
      lateEntry,
      halfPointBye: lateEntry && draft.halfPointBye,
    }),
    ...(format === "round-robin" && { doubleRoundRobin: draft.doubleRoundRobin }),
    ...(format === "knockout" && { replays: draft.replays }),
  };
}
