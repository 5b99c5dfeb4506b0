import { type Game, SeatState, type WatchLobbyResponse } from "@turnhall/sdk";
import { useLocation } from "wouter";
import { noteGame } from "../activity/myGames";
import { client, required } from "../api/client";
import { ensureSession, useMyId } from "../api/session";
import { useAction } from "../api/useAction";
import { useStream } from "../api/useStream";
import { count } from "../catalog/words";
import { useGameSummary } from "../listing/GameRow";
import { SeatName } from "../listing/PlayerName";
import { Button, LinkButton } from "../ui/Button";
import { Card } from "../ui/Page";
import { ShortList } from "../ui/ShortList";
import { Empty, ErrorText, Loaded } from "../ui/States";

function foldLobby(rooms: Game[] | undefined, { update }: WatchLobbyResponse): Game[] | undefined {
  if (update.case === "lobby") return update.value.rooms;
  if (update.case === "removedGameId") return rooms?.filter(({ id }) => id !== update.value);
  if (update.case !== "room" || !rooms) return rooms;
  const index = rooms.findIndex(({ id }) => id === update.value.id);
  return index === -1 ? [update.value, ...rooms] : rooms.with(index, update.value);
}

export function Lobby({ onCreate }: { onCreate: () => void }) {
  const lobby = useStream("lobby", (signal) => client.games.watchLobby({}, { signal }), foldLobby);
  return (
    <Card
      title="Lobby"
      flush
      actions={
        <Button icon="plus" onClick={onCreate}>
          Create a game
        </Button>
      }
    >
      <Loaded query={lobby}>
        {(rooms) => (
          <>
            {rooms.length === 0 && <Empty title="No open games">Create one, and anyone here can join it.</Empty>}
            <ShortList atFirst={10}>
              {rooms.map((room) => (
                <Room key={room.id} room={room} />
              ))}
            </ShortList>
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Room({ room }: { room: Game }) {
  const [, navigate] = useLocation();
  const myId = useMyId();
  const path = `/games/${room.id}`;
  const taken = room.seats.filter(({ state }) => state === SeatState.TAKEN);
  const host = taken.find(({ playerId }) => playerId) ?? taken[0];
  const open = room.seats.filter(({ state }) => state === SeatState.OPEN).length;

  const join = useAction(async () => {
    await ensureSession();
    noteGame(required((await client.games.joinGame({ gameId: room.id })).game));
    navigate(path);
  }, room.sequence);

  return (
    <li className="lobby-room">
      <span>{host ? <SeatName game={room} seat={host} ratingPool={room.ratingPool} /> : "Nobody yet"}</span>
      <span className="muted">
        {useGameSummary(room)}
        {room.seats.length > 2 && ` · ${count(open, "seat")} open`}
      </span>
      {taken.some(({ playerId }) => playerId === myId) ? (
        <LinkButton href={path}>Open</LinkButton>
      ) : (
        <Button variant="primary" busy={join.busy} onClick={join.run}>
          Join
        </Button>
      )}
      <ErrorText error={join.error} />
    </li>
  );
}
