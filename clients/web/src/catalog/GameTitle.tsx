import { useGameTitle } from "./useGameType";

export function GameTitle({ gameType }: { gameType: string }) {
  return useGameTitle({ gameType });
}
