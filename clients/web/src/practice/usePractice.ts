import { useState } from "react";
import { useAction } from "../api/useAction";
import { useQuery } from "../api/useQuery";
import { CHESS_START } from "../board/position";
import { BUILT_IN, sidesOf } from "../catalog/gameTypes";
import { useStored } from "../preferences/stored";
import type { Description } from "./engine";
import { engine, practice } from "./practice";

/** A reply that comes at once is hard to follow. */
const LEAST_REPLY_MS = 300;

/** What can be shown of a new game while the engine, the largest download, is on its way. */
function unplayed(gameType: string): Description {
  const position = gameType === "chess" ? CHESS_START : "";
  return { gameType, sides: sidesOf(BUILT_IN, gameType), position, turn: 0, legalMoves: [], history: [] };
}

/** The practice game: its moves are kept in storage, and the engine works out everything else from them. */
export function usePractice() {
  const saved = useStored(practice);
  const { gameType, level, seat, moves, undone, claimed } = saved;
  const key = `${gameType} ${moves.join(" ")}`;
  const described = useQuery(key, () => engine.describe({ gameType, moves }));

  // The last position stays on the board while the engine works out the next.
  const [shown, setShown] = useState(described.data);
  if (described.data && described.data !== shown) setShown(described.data);

  const sideCount = shown?.sides.length ?? 2;
  const isMine = (ply: number) => seat === "all" || ply % sideCount === seat;
  const result = claimed ? { scores: [0.5, 0.5], reason: claimed } : shown?.result;
  const isOpen = described.data !== undefined && !result;
  const add = (move: string) => practice.update({ moves: [...moves, move], undone: [] });

  const reply = useQuery(isOpen && !isMine(moves.length) ? key : undefined, async (signal) => {
    const pause = new Promise((done) => setTimeout(done, LEAST_REPLY_MS));
    const [{ move }] = await Promise.all([engine.suggest({ gameType, moves, level }), pause]);
    if (!signal.aborted) add(move);
  });

  const play = useAction(async (move: string, isLegal: boolean) => {
    if (!isOpen || !isMine(moves.length)) throw new Error("It is not your turn.");
    const typed = isLegal ? undefined : await engine.describe({ gameType, moves: [...moves, move] });
    if (practice.get().moves === moves) add(typed?.history.at(-1)?.move ?? move);
  }, key);

  const isOneAhead = !described.data && shown?.history.length === moves.length - 1;
  const isPending = isOneAhead && isMine(moves.length - 1) && undone.length === 0;

  const myLastPly = moves.findLastIndex((_, ply) => isMine(ply));
  const myNextPly = undone.findIndex((_, ply) => ply > moves.length && isMine(ply));
  const undo = () => {
    practice.update({ moves: moves.slice(0, myLastPly), undone: undone.length > 0 ? undone : moves, claimed: "" });
  };
  const redo = () => practice.update({ moves: myNextPly === -1 ? undone : undone.slice(0, myNextPly) });

  return {
    saved,
    shown: shown ?? (moves.length === 0 ? unplayed(gameType) : undefined),
    isReady: shown !== undefined,
    result,
    play,
    isMyTurn: isOpen && isMine(moves.length),
    pendingMove: isPending ? moves.at(-1) : undefined,
    undo: myLastPly === -1 ? undefined : undo,
    redo: undone.length > moves.length ? redo : undefined,
    failure: [described, reply].find(({ error }) => error),
  };
}
