"""Players on WebSockets, as the web client would connect them."""

import asyncio
import itertools
import json
import random
from collections import Counter
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

# Morphy's opera game, which ends in mate.
MOVES = """e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5+ Nbd7 O-O-O Rd8 Rxd7
Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#""".split()
MEAN_THINKING_SECONDS = 2
Message = dict[str, Any]


class Player:
    """Every successful call is counted in `tally`, by its RPC's name."""

    id: str

    def __init__(self, socket: ClientConnection, tally: Counter[str]) -> None:
        self._socket, self._tally, self._ids = socket, tally, map(str, itertools.count())
        self._calls: dict[str, asyncio.Queue[Message]] = {}
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def arrive(cls, port: int, tally: Counter[str]) -> "Player":
        player = cls(await connect(f"ws://127.0.0.1:{port}/v1/ws", proxy=None, open_timeout=60), tally)
        reply = await player.call("AccountService/CreateGuest")
        player.id = reply["player"]["id"]
        await player._next(await player._send({"token": reply["session"]["accessToken"]}))
        return player

    async def call(self, method: str, **body: Any) -> Message:
        reply = await self._next(await self._open(method, body))
        self._tally[method.partition("/")[2]] += 1
        return reply

    async def queue_and_play(self) -> None:
        """Plays rated chess for ever, and looks at the leaderboard after each game."""
        while True:
            clock = {"initial": "600s"}
            ticket = (await self.call("MatchmakingService/JoinQueue", gameType="chess", rated=True, timeControl=clock))[
                "ticket"
            ]
            stream = await self._open("MatchmakingService/WatchTicket", {"ticketId": ticket["id"]})
            while not ticket.get("gameId"):
                ticket = (await self._next(stream)).get("ticket", {})
            pool = await self._play(ticket["gameId"])
            await self.call("AccountService/GetLeaderboard", ratingPool=pool)

    async def follow_and_play(self, tournament_id: str) -> None:
        """Plays each round, and between rounds reads its boards once a second."""
        played = set[str]()
        while True:
            reply = await self.call("TournamentService/ListBoards", tournamentId=tournament_id, playerId="me")
            for game_id in {game_id for board in reply["boards"] for game_id in board["gameIds"]} - played:
                await self._play(game_id)
                played.add(game_id)
            await asyncio.sleep(1)

    async def keep_a_thread_busy(self) -> None:
        """Answers the hard bot at once, at random."""
        while True:
            seats = [{"playerId": "me"}, {"bot": "hard"}]
            game_id = (await self.call("GameService/CreateGame", gameType="chess", seats=seats))["game"]["id"]
            while "result" not in (game := await self._game(game_id)):
                if game["turn"] == 0:
                    await self._move(game_id, len(game["moves"]), random.choice(game["legalMoves"]))
                await asyncio.sleep(0.02)

    async def _game(self, game_id: str) -> Message:
        return (await self.call("GameService/GetGame", gameId=game_id, includeLegalMoves=True))["game"]

    async def _move(self, game_id: str, made: int, move: str) -> None:
        await self.call("GameService/MakeMove", gameId=game_id, moveNumber=made + 1, move=move)

    async def _play(self, game_id: str) -> str:
        """Returns the game's rating pool."""
        stream = await self._open("GameService/WatchGame", {"gameId": game_id})
        game = (await self._next(stream))["game"]
        seat = [seat["playerId"] for seat in game["seats"]].index(self.id)
        for made in range(len(game["moves"]), len(MOVES)):
            if made % 2 == seat:
                await asyncio.sleep(random.uniform(0, 2 * MEAN_THINKING_SECONDS))
                await self._move(game_id, made, MOVES[made])
            while "move" not in (await self._next(stream)).get("event", {}):
                pass
        await self._socket.send(json.dumps({"id": stream, "cancel": True}))
        return game["ratingPool"]

    async def _open(self, method: str, body: Message) -> str:
        return await self._send({"method": f"turnhall.v1.{method}", "body": body})

    async def _send(self, frame: Message) -> str:
        call = next(self._ids)
        self._calls[call] = asyncio.Queue()
        await self._socket.send(json.dumps({"id": call, **frame}))
        return call

    async def _next(self, call: str) -> Message:
        frame = await self._calls[call].get()
        assert "error" not in frame, frame
        return frame.get("body", {})

    async def _read(self) -> None:
        async for text in self._socket:
            frame = json.loads(text)
            self._calls[frame["id"]].put_nowait(frame)
