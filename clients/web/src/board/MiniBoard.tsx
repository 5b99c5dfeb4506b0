import type { Game } from "@turnhall/sdk";

/** A small picture of a game's position. */
export function MiniBoard({ game }: { game: Game }) {
  return <span className="mini-board" data-game={game.gameType} />;
}
