"""As much of a client as these tests need."""

import http.client
import json
from typing import Any

from programs import PATIENCE, eventually


def send(port: int, path: str, body: object = None, token: str = "") -> tuple[int, str]:
    """The status is 0 if nothing listens."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
    try:
        headers = {"authorization": f"Bearer {token}"} if token else {}
        connection.request(*(("GET", path) if body is None else ("POST", path, json.dumps(body))), headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()
    except ConnectionError:
        return 0, ""
    finally:
        connection.close()


class Guest:
    def __init__(self, port: int) -> None:
        self.port, self.token = port, ""
        reply = self.call("guests", {})
        self.id, self.token = reply["player"]["id"], reply["session"]["accessToken"]

    def call(self, path: str, body: object = None) -> dict[str, Any]:
        status, text = send(self.port, f"/v1/{path}", body, self.token)
        assert status == 200, f"{path}: {status} {text}"
        return json.loads(text)

    def game(self, game_id: str) -> dict[str, Any]:
        return self.call(f"games/{game_id}")["game"]

    def move(self, game_id: str, number: int, move: str) -> dict[str, Any]:
        return self.call(f"games/{game_id}/moves", {"moveNumber": number, "move": move})["game"]

    def play_a_bot(self) -> str:
        """Makes one move of a new game, waits for the bot's answer, and returns the game's id."""
        seats = [{"playerId": "me"}, {"bot": "easy"}]
        game_id = self.call("games", {"gameType": "tic-tac-toe", "seats": seats})["game"]["id"]
        self.move(game_id, 1, "b2")
        eventually("the bot's move", lambda: len(self.game(game_id)["moves"]) == 2)
        return game_id
