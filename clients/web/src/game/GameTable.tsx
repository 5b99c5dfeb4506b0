import { type Game, GameState, type Presence } from "@turnhall/sdk";
import { client } from "../api/client";
import { gameTitle, useCatalog } from "../catalog/gameTypes";
import type { Match } from "../table/match";
import { Status } from "../table/Status";
import { Table } from "../table/Table";
import { useHint } from "../table/useHint";
import { useStepping } from "../table/useStepping";
import { useTitle } from "../ui/Page";
import { About } from "./About";
import { Chat } from "./Chat";
import { Controls } from "./Controls";
import { Ending } from "./Ending";
import { Offers } from "./Offers";
import { PlayerBar } from "./PlayerBar";
import { mayTakeHelp, type Role } from "./roles";
import { useHand } from "./useHand";
import { usePastPosition } from "./usePastPosition";

export function GameTable({ game, presence, role }: { game: Game; presence: Presence | undefined; role: Role }) {
  const { gameType, startPosition, moves } = game;
  const match: Match = { ...game, sides: game.seats.map(({ side }) => side) };
  const stepping = useStepping(game.history.length);
  const hint = useHint(match, () => client.ai.suggestMove({ gameType, startPosition, moves }));
  const hand = useHand(game, role, mayTakeHelp(game, role) ? hint.move : undefined);
  const title = gameTitle(useCatalog(), gameType);
  useTitle(hand && role.seat === game.turn ? `Your turn · ${title}` : title);

  return (
    <Table
      match={match}
      stepping={stepping}
      hand={hand}
      homeSeat={role.seat ?? 0}
      plainPosition={usePastPosition(game, stepping)}
      seatBar={(seat) => <PlayerBar key={seat} {...{ game, match, seat }} presence={presence?.seats[seat]} />}
      aside={
        <>
          <About game={game} spectators={presence?.spectators ?? 0} />
          {!(game.imported && game.result) && <Chat game={game} role={role} />}
        </>
      }
    >
      <Status
        match={match}
        result={game.result}
        mySeat={role.seat}
        halt={game.state === GameState.PAUSED ? "Paused" : undefined}
      />
      <Offers game={game} role={role} />
      {role.isPlaying && <Controls game={game} role={role} hint={hint} />}
      {game.result && <Ending game={game} role={role} />}
    </Table>
  );
}
