"""A bot on stock grpcio that queues and plays random moves: python bot.py [ADDRESS [GAME_TYPE]]"""

import random
import sys
import time
import uuid

import grpc
from turnhall.v1 import account_pb2_grpc, game_service_pb2_grpc, matchmaking_pb2_grpc
from turnhall.v1.account_pb2 import CreateGuestRequest, RefreshSessionRequest
from turnhall.v1.game_service_pb2 import GetGameRequest, MakeMoveRequest, WatchGameRequest
from turnhall.v1.matchmaking_pb2 import JoinQueueRequest, WatchTicketRequest

channel = grpc.insecure_channel(sys.argv[1] if sys.argv[1:] else "127.0.0.1:8080")
game_type = sys.argv[2] if sys.argv[2:] else "tic-tac-toe"
accounts = account_pb2_grpc.AccountServiceStub(channel)
matchmaking = matchmaking_pb2_grpc.MatchmakingServiceStub(channel)
games = game_service_pb2_grpc.GameServiceStub(channel)


def queue_and_play(me: str, token: str, request_id: str) -> None:
    """Safe to repeat: the same request id gives the same ticket, and so the same game."""
    auth = (("authorization", f"Bearer {token}"),)
    ticket = matchmaking.JoinQueue(JoinQueueRequest(game_type=game_type, request_id=request_id), metadata=auth).ticket
    *_, last = matchmaking.WatchTicket(WatchTicketRequest(ticket_id=ticket.id), metadata=auth)
    if not last.ticket.game_id:
        return
    for _update in games.WatchGame(WatchGameRequest(game_id=last.ticket.game_id), metadata=auth):
        game = games.GetGame(GetGameRequest(game_id=last.ticket.game_id, include_legal_moves=True), metadata=auth).game
        if game.HasField("result"):
            print(f"Game {game.id} ended: {game.result.reason}", flush=True)
            return
        if game.legal_moves and game.seats[game.turn].player_id == me:
            number, move = len(game.moves) + 1, random.choice(game.legal_moves)
            games.MakeMove(MakeMoveRequest(game_id=game.id, move_number=number, move=move, brief=True), metadata=auth)


guest = accounts.CreateGuest(CreateGuestRequest(), wait_for_ready=True)
print(f"Signed in as {guest.player.id}", flush=True)
session, request_id = guest.session, uuid.uuid4().hex
while True:
    try:
        queue_and_play(guest.player.id, session.access_token, request_id)
        request_id = uuid.uuid4().hex
    except grpc.RpcError as error:
        if error.code() == grpc.StatusCode.INVALID_ARGUMENT:
            raise
        if error.code() == grpc.StatusCode.UNAUTHENTICATED:
            refresh = RefreshSessionRequest(refresh_token=session.refresh_token)
            session = accounts.RefreshSession(refresh, wait_for_ready=True).session
        print(f"Trying again: {error.details()}", file=sys.stderr)
        time.sleep(0.5)
