"""Makes OpenSpiel's Monte Carlo tree search speak Gomocup's protocol. Needs `pip install open_spiel`."""

import argparse
import random
import sys
from collections.abc import Iterator

import pyspiel  # type: ignore[import-not-found, import-untyped, unused-ignore]

# The settings of OpenSpiel's own examples, but with time as the only limit.
EXPLORATION = 2.0
ROLLOUTS = 1
MOST_SIMULATIONS = 2**31 - 1
MOST_MEGABYTES = 1000


class Engine:
    def __init__(self, width: int, height: int, line_length: int) -> None:
        self.width = width
        self.height = height
        # Both games have these rules, but `gomoku` is the quicker on a large board.
        if width == height and line_length == 5:
            self.game = pyspiel.load_game("gomoku", {"size": width, "connect": line_length})
        else:
            self.game = pyspiel.load_game("mnk", {"m": width, "n": height, "k": line_length})
        self.restart()

    def restart(self) -> None:
        self.state = self.game.new_initial_state()

    def place(self, point: str) -> None:
        x, y = (int(number) for number in point.split(",")[:2])
        action = y * self.width + x
        if not 0 <= x < self.width or action not in self.state.legal_actions():
            raise ValueError(f"{x},{y} cannot be played")
        self.state.apply_action(action)

    def move(self, seconds: float) -> str:
        if self.state.is_terminal():
            raise ValueError("the game is over")
        bot = pyspiel.MCTSBot(
            self.game,
            pyspiel.RandomRolloutEvaluator(ROLLOUTS, random.getrandbits(31)),
            uct_c=EXPLORATION,
            max_simulations=MOST_SIMULATIONS,
            max_memory_mb=MOST_MEGABYTES,
            solve=True,
            seed=random.getrandbits(31),
            verbose=False,
            max_wall_clock_time=seconds,
        )
        root = bot.mcts_search(self.state)
        action = root.best_child().action if root.children else random.choice(self.state.legal_actions())
        self.state.apply_action(action)
        return f"MESSAGE nodes {root.explore_count}\n{action % self.width},{action // self.width}"


class Session:
    def __init__(self, line_length: int, lines: Iterator[str]) -> None:
        self.line_length = line_length
        self.lines = lines
        self.seconds = 1.0
        self.engine = Engine(15, 15, line_length)

    def obey(self, line: str) -> str | None:
        match line.split():
            case ["START" | "RECTSTART", size]:
                sides = [int(side) for side in size.split(",")]
                self.engine = Engine(sides[0], sides[-1], self.line_length)
                return "OK"
            case ["RESTART"]:
                self.engine.restart()
                return "OK"
            case ["INFO", "TIMEOUT_TURN", milliseconds]:
                self.seconds = max(int(milliseconds), 1) / 1000
                return None
            case ["INFO", *_] | []:
                return None
            case ["BEGIN"]:
                pass
            case ["TURN", point]:
                self.engine.place(point)
            case ["BOARD"]:
                # The arena lists stones in the order of play.
                stones = list(iter(lambda: next(self.lines, "DONE"), "DONE"))
                self.engine.restart()
                for stone in stones:
                    self.engine.place(stone)
            case _:
                return "UNKNOWN no such command"
        return self.engine.move(self.seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--line-length", type=int, default=5, help="how many stones in a row win")
    lines = (line.strip().upper() for line in sys.stdin)
    session = Session(parser.parse_args().line_length, lines)
    for line in lines:
        if line == "END":
            break
        try:
            reply = session.obey(line)
        except (ValueError, pyspiel.SpielError) as error:
            reply = f"ERROR {error}"
        if reply is not None:
            print(reply, flush=True)


if __name__ == "__main__":
    main()
