"""What Turnhall must do, however it was installed."""

import os
import re
import signal
from contextlib import suppress
from pathlib import Path
from typing import Any

import rest
from programs import ROOT, Command, Process, Scope, eventually, run

SCRIPT = """
export default {
  name: "last-stone",
  players: { min: 2, max: 2 },
  setup: () => ({ stones: 5, turn: 0 }),
  movers: (state) => [state.turn],
  legalMoves: (state) => ["1", "2"].slice(0, state.stones),
  play(state, { seat, move }) {
    state.stones -= Number(move);
    state.turn = 1 - seat;
  },
  outcome: ({ stones, turn }) => (stones > 0 ? null : { scores: [turn, 1 - turn], reason: "last-stone" }),
};
"""


# Kept, so that other people's crates are compiled once.
INSTALL_TARGET = ROOT / "target/install"


def cargo(*arguments: str | Path, cwd: Path) -> str:
    environment = os.environ | {"CARGO_TARGET_DIR": str(INSTALL_TARGET), "CARGO_PROFILE_DEV_DEBUG": "0"}
    return run(["cargo", *arguments], cwd=cwd, env=environment, timeout=1800)


def end_group(leader: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)


def serve(scope: Scope, command: Command, **options: Any) -> tuple[Process, int]:
    """The command gets a process group of its own, as in a terminal, so that all that it starts can be ended."""
    listening = [*command, "--listen", "127.0.0.1:0"]
    server = scope.start("turnhall", listening, cwd=scope.folder, start_new_session=True, **options)
    scope.callback(end_group, server.child.pid)
    address = re.compile(r"http://127\.0\.0\.1:(\d+)")
    server.await_ready(lambda: address.search(server.log()))
    return server, int(address.findall(server.log())[0])


def quick_match(port: int, game_type: str, moves: list[str]) -> dict[str, Any]:
    """Two guests meet and take turns. Returns the result."""
    guests = {guest.id: guest for guest in [rest.Guest(port), rest.Guest(port)]}
    for guest in guests.values():
        ticket = guest.call("tickets", {"gameType": game_type})["ticket"]
    game = guest.game(eventually("a match", lambda: guest.call(f"tickets/{ticket['id']}")["ticket"]["gameId"]))
    for number, move in enumerate(moves, 1):
        game = guests[game["seats"][game["turn"]]["playerId"]].move(game["id"], number, move)
    return game["result"]


def serves_the_site_and_games(scope: Scope, command: Command, **options: Any) -> None:
    (scope.folder / "games").mkdir()
    (scope.folder / "games/last-stone.js").write_text(SCRIPT)
    _, port = serve(scope, [*command, "--games", "games"], **options)
    assert "<title>Turnhall" in rest.send(port, "/")[1]
    built_in = quick_match(port, "tic-tac-toe", ["a1", "a2", "b1", "b2", "c1"])
    assert built_in == {"scores": [1, 0], "reason": "line", "points": []}
    scripted = quick_match(port, "last-stone", ["2", "1", "2"])
    assert scripted == {"scores": [1, 0], "reason": "last-stone", "points": []}
    assert (scope.folder / "turnhall-data/turnhall.db").is_file()
