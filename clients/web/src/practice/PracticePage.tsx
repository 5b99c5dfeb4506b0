import { useState } from "react";
import { isNumbered } from "../catalog/botLevels";
import { gameGoal, gameTitle, useCatalog } from "../catalog/gameTypes";
import { LevelAdvice } from "../catalog/LevelAdvice";
import { reasonLabel } from "../catalog/results";
import { botName } from "../catalog/words";
import type { Match } from "../table/match";
import { SeatBar } from "../table/SeatBar";
import { Status } from "../table/Status";
import { Table } from "../table/Table";
import { useHint } from "../table/useHint";
import { useStepping } from "../table/useStepping";
import { Button } from "../ui/Button";
import { Page } from "../ui/Page";
import { ErrorState, ErrorText, Loading } from "../ui/States";
import { useTitle } from "../ui/title";
import type { Description } from "./engine";
import { NewPracticeDialog } from "./NewPracticeDialog";
import { engine, HIGHEST_NUMBER, practice, startPractice } from "./practice";
import { usePractice } from "./usePractice";

const SETTING_UP = "Setting up the board…";

export default function PracticePage() {
  const game = usePractice();
  const [choosing, setChoosing] = useState(false);
  const onNewGame = () => setChoosing(true);
  useTitle("Practice");

  function content() {
    if (!game.failure) {
      if (!game.shown) return <Loading label={SETTING_UP} />;
      return <PracticeTable key={game.shown.gameType} game={game} shown={game.shown} onNewGame={onNewGame} />;
    }
    return (
      <Page title="Practice" width="narrow">
        <ErrorState error={game.failure.error} retry={game.failure.reload} />
        <Button onClick={onNewGame}>New game</Button>
      </Page>
    );
  }

  return (
    <>
      {content()}
      {choosing && <NewPracticeDialog onClose={() => setChoosing(false)} />}
    </>
  );
}

interface PracticeTableProps {
  game: ReturnType<typeof usePractice>;
  shown: Description;
  onNewGame: () => void;
}

function PracticeTable({ game, shown, onNewGame }: PracticeTableProps) {
  const { saved, result, play } = game;
  const { gameType, sides, turn, claimableDraw } = shown;
  const history = shown.history.map((played, ply) => ({ ...played, seat: ply % sides.length }));
  const match: Match = { ...shown, history, startPosition: "" };
  const stepping = useStepping(history.length);
  const hint = useHint(match, () => engine.suggest({ gameType, moves: saved.moves, level: "hard" }));
  const mySeat = saved.seat === "all" ? undefined : saved.seat;
  const score = mySeat === undefined ? undefined : result?.scores[mySeat];
  const hand = {
    seat: mySeat ?? turn,
    legalMoves: game.isMyTurn ? shown.legalMoves : undefined,
    pendingMove: game.pendingMove,
    hint: hint.move,
    error: play.error,
    play: play.run,
  };

  return (
    <Table
      match={match}
      stepping={stepping}
      hand={result || !game.isReady ? undefined : hand}
      homeSeat={mySeat ?? 0}
      seatBar={(seat) => (
        <SeatBar key={seat} match={match} ply={stepping.ply} seat={seat} toMove={!result && seat === turn}>
          <strong>{seat === (mySeat ?? seat) ? "You" : botName(saved.level)}</strong>
        </SeatBar>
      )}
      aside={
        <div className="card">
          <h1>Practice: {gameTitle(useCatalog(), gameType)}</h1>
          <p className="muted small">
            {gameGoal(gameType)} This game runs on your device, so it needs no connection and changes no rating.
          </p>
        </div>
      }
    >
      <Status match={match} result={result} mySeat={mySeat} halt={game.isReady ? undefined : SETTING_UP} />
      {score !== undefined && isNumbered(saved.level) && (
        <LevelAdvice
          game={`practice ${saved.round}`}
          gameType={gameType}
          level={Number(saved.level)}
          score={score}
          most={HIGHEST_NUMBER}
          onPlay={(level) => startPractice({ level })}
        />
      )}
      {claimableDraw && !result && (
        <Button variant="primary" onClick={() => practice.update({ claimed: claimableDraw, undone: [] })}>
          Claim draw: {reasonLabel({ reason: claimableDraw }).toLowerCase()}
        </Button>
      )}
      <div className="actions tools">
        <Button variant="quiet" icon="undo" repeatable busy={!game.undo} onClick={game.undo}>
          Undo
        </Button>
        <Button variant="quiet" icon="redo" repeatable busy={!game.redo} onClick={game.redo}>
          Redo
        </Button>
        <Button variant="quiet" icon="hint" busy={hint.busy || !game.isMyTurn} onClick={hint.run}>
          Hint
        </Button>
        <Button variant={result ? "primary" : "quiet"} icon="plus" onClick={onNewGame}>
          New game
        </Button>
      </div>
      <ErrorText error={hint.error} />
    </Table>
  );
}
