import type { Game, Notification } from "@turnhall/sdk";
import { Link, useLocation } from "wouter";
import { noteGame, useMyGames } from "../activity/myGames";
import { client, required } from "../api/client";
import { useMyId } from "../api/session";
import { useAction } from "../api/useAction";
import { isInvitedTo } from "../game/roles";
import { useGameSummary } from "../listing/GameRow";
import { Button, IconButton } from "../ui/Button";
import { classes } from "../ui/classes";
import { Icon } from "../ui/Icon";
import { ErrorText } from "../ui/States";
import { Time } from "../ui/Time";
import { markRead, subjectPath } from "./inbox";
import { noteShown } from "./news";
import { useSentence } from "./useSentence";

export function NotificationRow({ notification, isUnread }: { notification: Notification; isUnread: boolean }) {
  const { gameId, kind, createTime } = notification;
  const myId = useMyId();
  const { icon, sentence, game } = useSentence(notification);
  const mark = useAction(() => markRead([notification]));
  const isInvited = useMyGames().some((it) => it.id === gameId && isInvitedTo(it, myId));

  return (
    <li className={classes("notification", isUnread && "unread")}>
      <Icon name={icon} />
      <div className="notification-text">
        <Link href={subjectPath(notification)}>
          {isUnread && <span className="visually-hidden">Unread: </span>}
          {sentence}
        </Link>
        <p className="muted small">
          {game && <GameSummary game={game} />}
          <Time at={createTime} />
        </p>
        {kind === "invitation" && isInvited && <Answer gameId={gameId} />}
        <ErrorText error={mark.error} />
      </div>
      {isUnread && <IconButton icon="check" label="Mark as read" busy={mark.busy} onClick={mark.run} />}
    </li>
  );
}

function GameSummary({ game }: { game: Game }) {
  return `${useGameSummary(game)} · `;
}

function Answer({ gameId }: { gameId: string }) {
  const [, navigate] = useLocation();
  const answer = useAction(async (accepts: boolean) => {
    const { game } = await (accepts ? client.games.joinGame({ gameId }) : client.games.leaveGame({ gameId }));
    noteGame(required(game));
    noteShown(required(game));
    if (accepts) navigate(`/games/${gameId}`);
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
