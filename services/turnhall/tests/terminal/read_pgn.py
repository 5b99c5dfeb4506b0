"""Prints python-chess's reading of the PGN on standard input, as a line of JSON for each game."""

import io
import json
import sys

import chess.pgn

source = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8")
while (game := chess.pgn.read_game(source)) is not None:
    reading = {
        "errors": [str(error) for error in game.errors],
        "moves": [move.uci() for move in game.mainline_moves()],
        "clocks": [None if node.clock() is None else int(node.clock()) for node in game.mainline()],
        "position": game.end().board().fen(),
        "result": game.headers["Result"],
        "names": [game.headers["White"], game.headers["Black"]],
    }
    print(json.dumps(reading))
