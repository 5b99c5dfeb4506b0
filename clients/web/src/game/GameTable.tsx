import { GameState } from "@turnhall/sdk";
import { client } from "../api/client";
import { toldResult } from "../catalog/results";
import { useGameTitle } from "../catalog/useGameType";
import { isUnknownGeneral, type Match } from "../table/match";
import { Status } from "../table/Status";
import { Table } from "../table/Table";
import { useHint } from "../table/useHint";
import { useStepping } from "../table/useStepping";
import { useTitle } from "../ui/title";
import { About } from "./About";
import { Chat, ChatSignal } from "./Chat";
import { Controls } from "./Controls";
import { Ending } from "./Ending";
import { GeneralBoard } from "./GeneralBoard";
import { Offers } from "./Offers";
import { PlayerBar } from "./PlayerBar";
import { isGeneral, mayTakeHelp, type Role } from "./roles";
import { useChat } from "./useChat";
import type { ShownGame } from "./useGame";
import { useHand } from "./useHand";
import { usePairing } from "./usePairing";
import { usePastPosition } from "./usePastPosition";

export function GameTable({ shown, role }: { shown: ShownGame; role: Role }) {
  const { game, presence, ratingChanges, closedOffer, isInterrupted } = shown;
  const { gameType, startPosition, moves } = game;
  const match: Match = { ...game, isGeneral: isGeneral(game), sides: game.seats.map(({ side }) => side) };
  const stepping = useStepping(game.history.length);
  const hint = useHint(match, () => client.ai.suggestMove({ gameType, startPosition, moves }));
  const hand = useHand(game, role, mayTakeHelp(game, role) ? hint.move : undefined);
  const past = usePastPosition(game, stepping);
  const moment = stepping.isLatest ? game : past;
  const chat = useChat(game, role);
  const pairing = usePairing(game);
  useTitle(useGameTitle(game));
  const isNewReplay = role.isPlaying && Boolean(pairing?.replay) && !game.history.some((it) => it.seat === role.seat);

  return (
    <Table
      match={match}
      stepping={stepping}
      hand={hand}
      homeSeat={role.seat ?? 0}
      plainPosition={past?.position}
      board={
        isUnknownGeneral(match) ? <GeneralBoard key={game.id} {...{ game, role, hand, stepping, moment }} /> : undefined
      }
      seatBar={(seat) => (
        <PlayerBar
          key={seat}
          {...{ game, match, seat, isInterrupted }}
          ply={stepping.ply}
          presence={presence?.seats[seat]}
          ratingChange={ratingChanges?.find((it) => it.seat === seat)}
        />
      )}
      aside={
        <>
          <About game={game} role={role} pairing={pairing} spectators={presence?.spectators ?? 0} />
          {!(game.imported && game.result) && <Chat game={game} role={role} chat={chat} />}
        </>
      }
    >
      <div className="status-row">
        <Status
          match={match}
          result={game.result && toldResult(game.result, game)}
          mySeat={role.isPlaying || game.result ? role.seat : undefined}
          halt={game.state === GameState.PAUSED ? "Paused" : undefined}
        />
        <ChatSignal chat={chat} />
      </div>
      {game.voided && (
        <p className="offer closed">A moderator voided this game. It counts for no rating or statistic.</p>
      )}
      {isNewReplay && <p className="offer closed">Your last game decided nothing, so this one is a replay.</p>}
      <Offers game={game} role={role} closed={closedOffer} />
      {role.isPlaying && <Controls game={game} role={role} hint={hint} isInterrupted={isInterrupted} />}
      {game.result && <Ending game={game} role={role} />}
    </Table>
  );
}
