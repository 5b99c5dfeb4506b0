import { type Game, GameState, type Notification } from "@turnhall/sdk";
import { useDoors } from "../account/returnPath";
import { welcomeMail } from "../account/welcomeMail";
import { useOnline } from "../api/client";
import { useShared } from "../api/listeners";
import { useMyId } from "../api/session";
import { clockFace } from "../catalog/timeControls";
import { Opponents } from "../listing/PlayerName";
import { type Search, stopSearch } from "../matchmaking/search";
import { useSearch } from "../matchmaking/useSearch";
import { markReadQuietly, subjectPath } from "../notifications/inbox";
import { useSentence } from "../notifications/useSentence";
import { Button, IconButton, LinkButton } from "../ui/Button";
import { classes } from "../ui/classes";
import { Icon } from "../ui/Icon";
import { ErrorText } from "../ui/States";
import { useServerNow } from "../ui/useServerNow";
import { signedOut } from "./signOut";
import { isTurnOf, timeToMove } from "./urgency";

/** Whose turn it is in one of the player's games, and how long that side has. */
export function useGameCall(game: Game): { isMyTurn: boolean; words: string; countdown: string | undefined } {
  const myId = useMyId();
  const isMyTurn = isTurnOf(game, myId);
  const left = timeToMove(game, myId, useServerNow(250, !useOnline()));
  const words = isMyTurn ? "Your turn" : game.state === GameState.PAUSED ? "Paused" : "Their turn";
  return { isMyTurn, words, countdown: left === undefined ? undefined : clockFace(left) };
}

export function GameLine({ game }: { game: Game }) {
  const { isMyTurn, words, countdown } = useGameCall(game);
  const myId = useMyId();
  const hasOffer = game.offers.some(({ awaitingSeats }) =>
    awaitingSeats.some((it) => game.seats[it]?.playerId === myId),
  );
  return (
    <div className={classes("activity-line", (isMyTurn || hasOffer) && "urgent")}>
      <Icon name={game.tournamentId ? "trophy" : "play"} />
      <p>
        <strong>{hasOffer && !isMyTurn ? "An offer waits" : words}</strong>
        <span className="activity-detail">
          <Opponents game={game} />
        </span>
      </p>
      {countdown && <span role="timer">{countdown}</span>}
      <LinkButton href={`/games/${game.id}`} variant="primary">
        Go to game
      </LinkButton>
    </div>
  );
}

export function SearchLine({ search }: { search: Search }) {
  const { goal, summary, waited, error } = useSearch(search);
  return (
    <div className="activity-line">
      <span className="spinner" />
      {error ? (
        <ErrorText error={error} />
      ) : (
        <p>
          <strong>{goal}</strong> <span className="activity-detail">{summary}</span>
        </p>
      )}
      <span role="timer">{waited}</span>
      <Button onClick={stopSearch}>Cancel</Button>
    </div>
  );
}

export function NotificationLine({ notification }: { notification: Notification }) {
  const { icon, sentence } = useSentence(notification);
  return (
    <div className="activity-line">
      <Icon name={icon} />
      <p>{sentence}.</p>
      <LinkButton href={subjectPath(notification)} variant={notification.kind === "invitation" ? "primary" : undefined}>
        View
      </LinkButton>
      <IconButton icon="close" label="Dismiss" onClick={() => markReadQuietly([notification])} />
    </div>
  );
}

export function MailLine() {
  const mail = useShared(welcomeMail);
  if (!mail) return null;
  return (
    <div className="activity-line">
      <Icon name="user" />
      <p>
        A link to verify <bdi>{mail.email}</bdi>{" "}
        {mail.failed ? "could not be sent. Try again in your settings." : "is on its way."}
      </p>
      <IconButton icon="close" label="Dismiss" onClick={() => welcomeMail.set(undefined)} />
    </div>
  );
}

export function SignedOutLine({ game }: { game: Game | undefined }) {
  const doors = useDoors(game && `/games/${game.id}`);
  return (
    <div className={classes("activity-line", game && "urgent")}>
      <Icon name="user" />
      <p>
        <strong>You were signed out.</strong> {game && "Sign in now, or you will lose your game."}
      </p>
      <LinkButton href={doors.signIn} variant="primary">
        Sign in again
      </LinkButton>
      {!game && <IconButton icon="close" label="Dismiss" onClick={() => signedOut.set(undefined)} />}
    </div>
  );
}
