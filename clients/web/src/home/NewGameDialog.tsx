import { useLocation } from "wouter";
import { useAction } from "../api/useAction";
import { BotLevelPicker } from "../catalog/BotLevelPicker";
import { fitLevel } from "../catalog/botLevels";
import { fitChoice, GameFields } from "../catalog/GameFields";
import { hasBots, sidesOf, topBotLevel, useCatalog } from "../catalog/gameTypes";
import { RatedField } from "../catalog/RatedField";
import { fitSide, SidePicker } from "../catalog/SidePicker";
import { TimeControlPicker } from "../catalog/TimeControlPicker";
import { PlayerName } from "../listing/PlayerName";
import { stored, useStored } from "../preferences/stored";
import { ActionForm } from "../ui/ActionForm";
import { Choices } from "../ui/Choices";
import { Dialog } from "../ui/Dialog";
import { createGame, type NewGame, type Opponent } from "./newGame";

const WORDS = {
  bot: { title: "Play a bot", submit: "Start the game" },
  friend: { title: "Invite a friend", submit: "Create the invitation" },
  anyone: { title: "Create a game in the lobby", submit: "Create the game" },
};

const lastChoice = stored<NewGame>("new-game", {
  gameType: "chess",
  clock: {},
  side: "random",
  level: "medium",
  rated: false,
  bots: 0,
});

interface NewGameDialogProps {
  opponent: Opponent;
  /** The player for whom a seat is to be kept. */
  invitedId: string | undefined;
  onClose: () => void;
}

export function NewGameDialog({ opponent, invitedId, onClose }: NewGameDialogProps) {
  const [, navigate] = useLocation();
  const catalog = useCatalog();
  const last = useStored(lastChoice);
  const { update } = lastChoice;
  const againstBots = opponent === "bot";
  const isOffered = (gameType: string) => !againstBots || hasBots(catalog, gameType);
  const game = fitChoice(catalog, isOffered(last.gameType) ? last : { gameType: "chess" });
  const { gameType } = game;

  // What was chosen last time, as far as it fits this game.
  const seatCount = sidesOf(catalog, gameType).length;
  const mostBots = hasBots(catalog, gameType) ? seatCount - 2 : 0;
  const side = fitSide(last.side, seatCount, againstBots);
  const bots = againstBots ? seatCount - 1 : Math.min(last.bots, mostBots);
  const top = topBotLevel(catalog, gameType);
  const level = fitLevel(last.level, top);
  const mayBeRated = !againstBots && bots === 0;

  const create = useAction(async () => {
    const choice = { ...last, ...game, side, bots, level, rated: mayBeRated && !game.options && last.rated };
    navigate(`/games/${(await createGame(choice, seatCount, opponent, invitedId)).id}`);
  });

  return (
    <Dialog title={WORDS[opponent].title} onClose={onClose}>
      <ActionForm action={create} submit={WORDS[opponent].submit} error={create.error}>
        {invitedId && (
          <p>
            A seat is kept for <PlayerName playerId={invitedId} plain />.
          </p>
        )}
        <GameFields value={game} filter={isOffered} onChange={update} />
        {!againstBots && mostBots > 0 && (
          <Choices
            label="Seats for bots"
            options={Array.from({ length: seatCount - 1 }, (_, value) => ({ value, label: value }))}
            value={bots}
            onChange={(bots) => update({ bots })}
          />
        )}
        {bots > 0 && side !== "all" && (
          <BotLevelPicker levels={catalog.botLevels} most={top} value={level} onChange={(level) => update({ level })} />
        )}
        <TimeControlPicker value={last.clock} onChange={(clock) => update({ clock })} />
        <SidePicker gameType={gameType} allowsAll={againstBots} value={side} onChange={(side) => update({ side })} />
        {mayBeRated && <RatedField choice={game} checked={last.rated} onChange={(rated) => update({ rated })} />}
      </ActionForm>
    </Dialog>
  );
}
