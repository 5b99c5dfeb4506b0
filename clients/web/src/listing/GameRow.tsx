import { type Game, GameState } from "@turnhall/sdk";
import { Fragment, type ReactNode } from "react";
import { Link } from "wouter";
import { isTurnOf } from "../activity/urgency";
import { useMyId } from "../api/session";
import { MiniBoard } from "../board/MiniBoard";
import { reasonLabel, scoreLabel, standingOf, toldResult } from "../catalog/results";
import { gameTerms, type Terms } from "../catalog/terms";
import { type Typed, useGameTitle, useOptionLabels } from "../catalog/useGameType";
import { isInvitedTo, isStudyBoard } from "../game/roles";
import { Time } from "../ui/Time";
import { SeatName } from "./PlayerName";
import { ScoreBadge } from "./ScoreBadge";

/** "Chess · 5+3 · Rated", and then any options that are not the defaults. */
export function useGameSummary(game: Terms & Typed): string {
  return [useGameTitle(game), gameTerms(game), ...useOptionLabels(game)].join(" · ");
}

/** One game of a `<ul>`, as a link. With a `playerId`, its result is told from that player's side. */
export function GameRow({ game, playerId, children }: { game: Game; playerId?: string; children?: ReactNode }) {
  const summary = useGameSummary(game);
  return (
    <li>
      <Link className="game-row" href={`/games/${game.id}`}>
        <MiniBoard game={game} />
        <span className="game-row-text">
          <span>
            {game.seats.map((seat, index) => (
              <Fragment key={seat.side}>
                {index > 0 && <span className="muted"> vs </span>}
                <SeatName game={game} seat={seat} plain />
              </Fragment>
            ))}
          </span>
          <span className="muted small">{summary}</span>
          <span className="muted small">
            {game.result && `${reasonLabel(toldResult(game.result, game))} · `}
            <Time at={game.endTime ?? game.createTime} />
          </span>
        </span>
        <Standing game={game} playerId={playerId} />
      </Link>
      {children}
    </li>
  );
}

function Standing({ game, playerId }: { game: Game; playerId: string | undefined }) {
  const myId = useMyId();
  if (isInvitedTo(game, myId)) return <span className="badge warning">Invited</span>;
  if (game.state === GameState.WAITING) return <span className="badge">Waiting</span>;
  if (game.state === GameState.PAUSED) return <span className="badge">Paused</span>;
  if (game.voided) return <span className="badge">Voided</span>;
  if (!game.result) {
    if (isStudyBoard(game)) return <span className="badge">Unfinished</span>;
    return isTurnOf(game, myId) ? (
      <span className="badge warning">Your turn</span>
    ) : (
      <span className="badge">Playing</span>
    );
  }
  const [seat = -1, ...others] = game.seats.flatMap((it, index) => (it.playerId === playerId ? [index] : []));
  const score = standingOf(game.result.scores, seat);
  if (score === undefined || others.length > 0) {
    return <span className="badge">{scoreLabel(game.result) || "No result"}</span>;
  }
  return <ScoreBadge score={score} />;
}
