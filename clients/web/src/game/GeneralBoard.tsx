import type { Game, JsonValue } from "@turnhall/sdk";
import { useMemo } from "react";
import { client } from "../api/client";
import { useQuery } from "../api/useQuery";
import { PlainBoard } from "../board/PlainBoard";
import { botName, capitalize } from "../catalog/words";
import { BoardFrame } from "../script/BoardFrame";
import type { Update } from "../script/bridge";
import { MoveField } from "../script/MoveField";
import { Tree } from "../script/Tree";
import type { Stepping } from "../table/useStepping";
import { Loaded } from "../ui/States";
import type { Role } from "./roles";
import type { OnlineHand } from "./useHand";
import type { Moment } from "./usePastPosition";

interface GeneralBoardProps {
  game: Game;
  role: Role;
  hand: OnlineHand | undefined;
  stepping: Stepping;
  /** The game at `stepping.ply`, once it is known. */
  moment: Moment | undefined;
}

/** A general game on the board that its version was published with, or else as a tree. */
export function GeneralBoard({ game, role, hand, stepping, moment }: GeneralBoardProps) {
  const { gameType, rulesVersion } = game;
  const rules = useQuery(game.id, (signal) =>
    client.games.getGameType({ gameType, rulesVersion }, { signal, timeoutMs: Infinity }),
  );
  const position = moment?.position;
  // A game that ended in its waiting room was never set up.
  const view = useMemo(() => (position ? (JSON.parse(position) as JsonValue) : undefined), [position]);
  const legalMoves = (stepping.isLatest ? hand?.legalMoves : undefined) ?? [];

  async function move(text: string) {
    if (!stepping.isLatest) throw new Error("This is an earlier position. Go to the latest one to move.");
    if (!hand) throw new Error(whyNoMove(game, role));
    await hand.send(text, legalMoves.includes(text));
  }

  function update(): Update | undefined {
    if (!moment || view === undefined) return undefined;
    const { result } = game;
    return {
      view,
      seat: moment.movers.find((seat) => role.seats.includes(seat)) ?? role.seats[0] ?? null,
      players: playerNames(game),
      movers: moment.movers,
      legalMoves,
      moves: game.history.slice(0, stepping.ply).map(({ seat, move }) => ({ seat, move })),
      result:
        result && stepping.isLatest ? { scores: result.scores, reason: result.reason, points: result.points } : null,
    };
  }

  return (
    <Loaded query={rules}>
      {({ gameType: type, board }) => {
        const plain = (
          <PlainBoard
            position={view === undefined ? <p className="muted">{moment ? "None" : "…"}</p> : <Tree value={view} />}
            legalMoves={hand?.pendingMove ? [] : legalMoves}
            onMove={(text) => hand?.play(text, true)}
          >
            {type?.freeFormMoves && hand && stepping.isLatest && <MoveField onMove={move} />}
          </PlainBoard>
        );
        if (!board || !game.position) return plain;
        return <BoardFrame html={board} title="Board" update={update()} onMove={move} fallback={plain} />;
      }}
    </Loaded>
  );
}

function whyNoMove({ result }: Game, { isPlaying }: Role): string {
  if (result) return "The game is over.";
  return isPlaying ? "The game is paused. Resume it first." : "You are not playing in this game.";
}

function playerNames({ seats }: Game): string[] {
  return seats.map((seat) => {
    if (!seat.bot) return seat.name || capitalize(seat.side);
    const alike = seats.filter(({ bot }) => bot === seat.bot);
    return botName(seat.bot, alike.length > 1 ? alike.indexOf(seat) + 1 : 0);
  });
}
