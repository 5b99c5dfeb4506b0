import { type Game, GameState, type Notification, SeatState } from "@turnhall/sdk";
import { Fragment, type ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { client, required } from "../api/client";
import { useMyId } from "../api/session";
import { useAction } from "../api/useAction";
import { useQuery } from "../api/useQuery";
import { useGameSummary } from "../listing/GameRow";
import { PlayerName, SeatName } from "../listing/PlayerName";
import { Button, IconButton } from "../ui/Button";
import { classes } from "../ui/classes";
import { Icon, type IconName } from "../ui/Icon";
import { ErrorText } from "../ui/States";
import { Time } from "../ui/Time";
import { markRead, markReadQuietly, subjectPath } from "./inbox";

/** What a notification's sentence is made of. Each part has a stand-in while it is being read. */
interface Parts {
  sender: ReactNode;
  against: ReactNode;
  outcome: string;
  event: ReactNode;
}

const KINDS: Partial<Record<string, [IconName, (parts: Parts) => ReactNode]>> = {
  invitation: ["bolt", ({ sender }) => <>{sender} invited you to a game</>],
  "match-found": ["play", ({ against }) => <>Your game{against} began</>],
  "your-turn": ["play", ({ against }) => <>It is your turn{against}</>],
  "game-over": ["flag", ({ outcome, against }) => [outcome, against].map(keyed)],
  "tournament-round": ["trophy", ({ event }) => <>A round began in {event}</>],
  "tournament-pairing": ["trophy", ({ event, against }) => ["You were paired", against, " in ", event].map(keyed)],
  "tournament-rematches": ["trophy", ({ event }) => <>Some players meet again in {event}</>],
  "tournament-finished": ["trophy", ({ event }) => <>The final standings of {event} are in</>],
  "tournament-cancelled": ["trophy", ({ event }) => <>{event} was cancelled</>],
};

const keyed = (part: ReactNode, index: number) => <Fragment key={index}>{part}</Fragment>;

export function NotificationRow({ notification, isUnread }: { notification: Notification; isUnread: boolean }) {
  const { gameId, tournamentId, fromPlayerId, kind, createTime } = notification;
  const myId = useMyId();
  const { data: game, reload } = useQuery(gameId || undefined, async (signal) =>
    required((await client.games.getGame({ gameId }, { signal })).game),
  );
  const eventName = useQuery(tournamentId || undefined, () => nameOf(tournamentId)).data;
  const mark = useAction(() => markRead([notification]));

  const [icon, sentence] = KINDS[kind] ?? ["bell", () => "There is news"];
  const others = game?.seats.filter((seat) => seat.playerId !== myId && seat.state !== SeatState.OPEN) ?? [];
  const parts = {
    sender: <PlayerName playerId={fromPlayerId} plain />,
    against: others.flatMap((seat, at) => [at ? ", " : " against ", <SeatName key={at} seat={seat} plain />]),
    outcome: outcomeOf(game, myId),
    event: eventName ? <bdi className="notification-subject">{eventName}</bdi> : "a tournament",
  };
  const isInvited =
    game?.state === GameState.WAITING &&
    game.seats.some((it) => it.playerId === myId && it.state === SeatState.INVITED);

  return (
    <li className={classes("notification", isUnread && "unread")}>
      <Icon name={icon} />
      <div className="notification-text">
        <Link href={subjectPath(notification)}>
          {isUnread && <span className="visually-hidden">Unread: </span>}
          {sentence(parts)}
        </Link>
        <p className="muted small">
          {game && <GameSummary game={game} />}
          <Time at={createTime} />
        </p>
        {kind === "invitation" && isInvited && <Answer invitation={notification} onDeclined={reload} />}
        <ErrorText error={mark.error} />
      </div>
      {isUnread && <IconButton icon="check" label="Mark as read" busy={mark.busy} onClick={mark.run} />}
    </li>
  );
}

function GameSummary({ game }: { game: Game }) {
  return `${useGameSummary(game)} · `;
}

function Answer({ invitation, onDeclined }: { invitation: Notification; onDeclined: () => void }) {
  const [, navigate] = useLocation();
  const { gameId } = invitation;
  const answer = useAction(async (accepts: boolean) => {
    await (accepts ? client.games.joinGame({ gameId }) : client.games.leaveGame({ gameId }));
    markReadQuietly([invitation]);
    if (accepts) navigate(subjectPath(invitation));
    else onDeclined();
  });
  return (
    <div className="row notification-answer">
      <Button variant="primary" busy={answer.busy} onClick={() => answer.run(true)}>
        Accept
      </Button>
      <Button busy={answer.busy} onClick={() => answer.run(false)}>
        Decline
      </Button>
      <ErrorText error={answer.error} />
    </div>
  );
}

function outcomeOf(game: Game | undefined, myId: string | undefined): string {
  if (!game) return "A game ended";
  const score = game.result?.scores[game.seats.findIndex((seat) => seat.playerId === myId)];
  if (score === undefined) return "No result";
  if (score === 1) return "You won";
  return score === 0 ? "You lost" : "You drew";
}

/** A tournament never changes its name, and many notifications are about the same one. */
const names = new Map<string, Promise<string>>();

function nameOf(tournamentId: string): Promise<string> {
  const name =
    names.get(tournamentId) ??
    client.tournaments.getTournament({ tournamentId }).then(({ tournament }) => required(tournament).name);
  names.set(tournamentId, name);
  name.catch(() => names.delete(tournamentId));
  return name;
}
