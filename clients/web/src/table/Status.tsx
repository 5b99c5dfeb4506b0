import type { GameResult } from "@turnhall/sdk";
import { sideName } from "../board/position";
import { reasonLabel, scoreLabel } from "../catalog/results";
import { classes } from "../ui/classes";
import type { Match } from "./match";
import { useSound } from "./sound";

type Result = Pick<GameResult, "scores" | "reason">;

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
  const isMyTurn = !result && !halt && match.turn === mySeat;
  const turn = isMyTurn ? "Your turn" : `${nameOf(match.turn)} to move`;

  function verdict({ scores }: Result): string {
    const winner = scores.indexOf(1);
    if (scores.length === 0) return "No result";
    // With three or four players, one who dropped out has no part in the others' draw.
    if (winner === -1) return mySeat !== undefined && scores[mySeat] === 0 ? "You lost, and the others drew" : "Draw";
    return winner === mySeat ? "You won" : `${nameOf(winner)} won`;
  }

  return (
    <div className={classes("status", isMyTurn && "my-turn", result && "over")} role="status">
      <strong>{result ? verdict(result) : (halt ?? turn)}</strong>
      {result && <span className="muted">{[scoreLabel(result), reasonLabel(result)].filter(Boolean).join(" · ")}</span>}
    </div>
  );
}
