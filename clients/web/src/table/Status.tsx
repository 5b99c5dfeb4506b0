import type { GameResult } from "@turnhall/sdk";
import { sideName } from "../board/position";
import { firstPlaces, reasonLabel, scoreLabel } from "../catalog/results";
import { classes } from "../ui/classes";
import { type Match, moversOf } from "./match";
import { useSound } from "./sound";

type Result = Pick<GameResult, "scores" | "reason"> & { points?: number[] };

interface StatusProps {
  match: Match;
  result: Result | undefined;
  /** The user's seat, if they have exactly one. */
  mySeat: number | undefined;
  /** Replaces whose turn it is, while it is nobody's. */
  halt?: string;
}

/** Whose turn it is, or how the game ended. */
export function Status({ match, result, mySeat, halt }: StatusProps) {
  useSound("end", result ? 1 : 0);
  const nameOf = (seat: number) => sideName(match.gameType, match.sides[seat]);
  const namesOf = (seats: readonly number[]) => new Intl.ListFormat("en-GB").format(seats.map(nameOf));
  const isMyTurn = !result && !halt && mySeat !== undefined && moversOf(match).includes(mySeat);
  const turn = isMyTurn ? "Your turn" : `${namesOf(moversOf(match))} to move`;

  function verdict({ scores }: Result): string {
    const first = firstPlaces(scores);
    if (scores.length === 0) return "No result";
    if (first.length === 1) return first[0] === mySeat ? "You won" : `${namesOf(first)} won`;
    if (match.isGeneral && first.length > 0 && first.length < scores.length)
      return `${namesOf(first)} share first place`;
    // With three or four players, one who dropped out has no part in the others' draw.
    return mySeat !== undefined && scores[mySeat] === 0 ? "You lost, and the others drew" : "Draw";
  }

  return (
    <div className={classes("status", isMyTurn && "my-turn", result && "over")} role="status">
      <strong>{result ? verdict(result) : (halt ?? turn)}</strong>
      {result && <span className="muted">{[scoreLabel(result), reasonLabel(result)].filter(Boolean).join(" · ")}</span>}
    </div>
  );
}
