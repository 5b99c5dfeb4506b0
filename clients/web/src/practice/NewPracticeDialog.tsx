import { useState } from "react";
import { useAction } from "../api/useAction";
import { layoutOf } from "../board/position";
import { BotLevelPicker } from "../catalog/BotLevelPicker";
import { GameTypePicker } from "../catalog/GameTypePicker";
import { sidesOf, useCatalog } from "../catalog/gameTypes";
import { fitSide, type SideChoice, SidePicker } from "../catalog/SidePicker";
import { ActionForm } from "../ui/ActionForm";
import { Dialog } from "../ui/Dialog";
import { engine, HIGHEST_NUMBER, LEVELS, practice, startPractice } from "./practice";

export function NewPracticeDialog({ onClose }: { onClose: () => void }) {
  const last = practice.get();
  const [gameType, setGameType] = useState(last.gameType);
  const [level, setLevel] = useState(last.level);
  const [chosenSide, setSide] = useState<SideChoice>(last.seat);
  const seatCount = sidesOf(useCatalog(), gameType).length;
  const side = fitSide(chosenSide, seatCount, true);

  const start = useAction(async () => {
    // A board that the engine refuses must not replace the game in progress.
    await engine.describe({ gameType, moves: [] });
    const seat = side === "random" ? Math.floor(Math.random() * seatCount) : side;
    startPractice({ gameType, level, seat });
    onClose();
  });

  return (
    <Dialog title="New practice game" onClose={onClose}>
      <ActionForm action={start} submit="Start the game" error={start.error}>
        <GameTypePicker value={gameType} onChange={setGameType} filter={(name) => layoutOf(name) !== undefined} />
        {side !== "all" && <BotLevelPicker levels={LEVELS} most={HIGHEST_NUMBER} value={level} onChange={setLevel} />}
        <SidePicker gameType={gameType} allowsAll value={side} onChange={setSide} />
      </ActionForm>
    </Dialog>
  );
}
