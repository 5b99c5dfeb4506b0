import "../table/table.css";
import type { Game } from "@turnhall/sdk";
import { GeneralBoard } from "../game/GeneralBoard";
import { isGeneral, roleIn } from "../game/roles";
import { usePastPosition } from "../game/usePastPosition";
import { Board } from "../table/Board";
import { isUnknownGeneral, type Match } from "../table/match";
import { MoveList } from "../table/MoveList";
import { StepButtons } from "../table/StepButtons";
import { useStepping } from "../table/useStepping";
import { Card } from "../ui/Page";
import { Audit } from "./Audit";
import { ChatLog } from "./ChatLog";
import { useList } from "./data";
import { GameCard, useAnyGame } from "./GameCard";
import { Subject } from "./parts";
import { staff } from "./staff";

export function GamePage({ id }: { id: string }) {
  const query = useAnyGame(id);
  return (
    <Subject query={query} noun="Game">
      {(game) => (
        <>
          <div className="console-pair">
            <GameCard title="About" query={query} />
            {game.position && <Moves game={game} />}
          </div>
          <Chat gameId={id} />
          <Audit title="Done to it" gameId={id} />
        </>
      )}
    </Subject>
  );
}

function Chat({ gameId }: { gameId: string }) {
  const messages = useList(staff.games.listAllChatMessages, "messages", { gameId, pageSize: 100 });
  return <ChatLog title="Chat" gameId={gameId} messages={messages} />;
}

function Moves({ game }: { game: Game }) {
  const match: Match = { ...game, isGeneral: isGeneral(game), sides: game.seats.map(({ side }) => side) };
  const stepping = useStepping(game.history.length);
  const past = usePastPosition(game, stepping);
  const moment = stepping.isLatest ? game : past;
  return (
    <Card title="Moves" flush>
      <div className="console-board">
        {isUnknownGeneral(match) ? (
          <GeneralBoard {...{ game, stepping, moment }} role={roleIn(game, undefined)} hand={undefined} />
        ) : (
          <Board {...{ match, stepping }} hand={undefined} flipped={false} plainPosition={moment?.position} />
        )}
      </div>
      <div className="table-steps">
        <StepButtons stepping={stepping} />
      </div>
      <MoveList match={match} stepping={stepping} />
    </Card>
  );
}
