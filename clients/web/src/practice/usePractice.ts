import { useState } from "react";
import { useAction } from "../api/useAction";
import { useQuery } from "../api/useQuery";
import { useStored } from "../preferences/stored";
import { engine, practice } from "./practice";

/** A reply that comes at once is hard to follow. */
const LEAST_REPLY_MS = 300;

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
    if (isLegal) return add(move);
    const { history } = await engine.describe({ gameType, moves: [...moves, move] });
    if (practice.get().moves === moves) add(history.at(-1)?.move ?? move);
  });

  const myLastPly = moves.findLastIndex((_, ply) => isMine(ply));
  const myNextPly = undone.findIndex((_, ply) => ply > moves.length && isMine(ply));
  const undo = () => {
    practice.update({ moves: moves.slice(0, myLastPly), undone: undone.length > 0 ? undone : moves, claimed: "" });
  };
  const redo = () => practice.update({ moves: myNextPly === -1 ? undone : undone.slice(0, myNextPly) });

  return {
    saved,
    shown,
    result,
    play,
    isMyTurn: isOpen && isMine(moves.length),
    pendingMove:
      !described.data &&
      moves.length === (shown?.history.length ?? 0) + 1 &&
      isMine(moves.length - 1) &&
      undone.length === 0
        ? moves.at(-1)
        : undefined,
    undo: myLastPly === -1 ? undefined : undo,
    redo: undone.length > moves.length ? redo : undefined,
    failure: [described, reply].find(({ error }) => error),
  };
}
