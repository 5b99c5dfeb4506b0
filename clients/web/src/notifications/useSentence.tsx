import type { Game, Notification } from "@turnhall/sdk";
import type { ReactNode } from "react";
import { client, required } from "../api/client";
import { useMyId } from "../api/session";
import { useQuery } from "../api/useQuery";
import { reasonLabel, toldResult, standingOf } from "../catalog/results";
import { Opponents, PlayerName } from "../listing/PlayerName";
import type { IconName } from "../ui/Icon";

/** What a notification's sentence is made of. Each part has a stand-in while it is being read. */
interface Parts {
  /** Absent if nobody caused it. */
  sender: ReactNode;
  against: ReactNode;
  outcome: string;
  /** How the game ended, to follow the outcome. */
  cause: string;
  event: ReactNode;
}

const KINDS: Partial<Record<string, [IconName, (parts: Parts) => ReactNode]>> = {
  invitation: ["bolt", ({ sender }) => <>{sender} invited you to a game</>],
  "invitation-declined": ["close", ({ sender }) => <>{sender ?? "A player"} declined the invitation</>],
  "invitation-withdrawn": ["close", ({ sender }) => <>{sender ?? "The host"} withdrew the invitation</>],
  "invitation-expired": ["close", ({ against }) => <>The invitation to a game{against} expired</>],
  "match-found": ["play", ({ against }) => <>Your game{against} began</>],
  "game-started": ["play", ({ against }) => <>Your game{against} began</>],
  "your-turn": ["play", ({ against }) => <>It is your turn{against}</>],
  "draw-offered": ["bolt", ({ sender }) => <>{sender ?? "A player"} offered a draw</>],
  "takeback-offered": ["bolt", ({ sender }) => <>{sender ?? "A player"} asked for a takeback</>],
  "pause-offered": ["bolt", ({ sender }) => <>{sender ?? "A player"} asked to pause the game</>],
  "resume-offered": ["bolt", ({ sender }) => <>{sender ?? "A player"} asked to resume the game</>],
  "rematch-offered": ["bolt", ({ sender }) => <>{sender ?? "A player"} proposed a rematch</>],
  "game-over": [
    "flag",
    ({ outcome, against, cause }) => (
      <>
        {outcome}
        {against}
        {cause}
      </>
    ),
  ],
  "tournament-round": ["trophy", ({ event }) => <>A round began in {event}</>],
  "tournament-pairing": [
    "trophy",
    ({ event, against }) => (
      <>
        You were paired{against} in {event}
      </>
    ),
  ],
  "tournament-bye": ["trophy", ({ event }) => <>You have a bye in this round of {event}</>],
  "tournament-replay": ["trophy", ({ event }) => <>Your game in {event} is being replayed</>],
  "tournament-removed": [
    "trophy",
    ({ sender, event }) =>
      sender ? (
        <>The organiser removed you from {event}</>
      ) : (
        <>You were withdrawn from {event} for missing your games</>
      ),
  ],
  "tournament-rematches": ["trophy", ({ event }) => <>Some players meet again in {event}</>],
  "tournament-finished": ["trophy", ({ event }) => <>The final standings of {event} are in</>],
  "tournament-cancelled": ["trophy", ({ event }) => <>{event} was cancelled</>],
};

/** A notification in words, with the game that it is about. */
export function useSentence({ kind, gameId, tournamentId, fromPlayerId }: Notification) {
  const myId = useMyId();
  const game = useQuery(gameId || undefined, async (signal) =>
    required((await client.games.getGame({ gameId }, { signal })).game),
  ).data;
  const eventName = useQuery(tournamentId || undefined, () => nameOf(tournamentId)).data;
  const [icon, write] = KINDS[kind] ?? ["bell", () => "There is news"];
  const sentence = write({
    sender: fromPlayerId ? <PlayerName playerId={fromPlayerId} plain /> : undefined,
    against: game && <Opponents game={game} />,
    outcome: outcomeOf(game, myId),
    cause: game?.result ? `: ${reasonLabel(toldResult(game.result, game)).toLowerCase()}` : "",
    event: eventName ? (
      <b>
        <bdi>{eventName}</bdi>
      </b>
    ) : (
      "a tournament"
    ),
  });
  return { icon, sentence, game };
}

function outcomeOf(game: Game | undefined, myId: string | undefined): string {
  if (!game) return "A game ended";
  const score = standingOf(
    game.result?.scores ?? [],
    game.seats.findIndex((seat) => seat.playerId === myId),
  );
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
