"""Lends OpenSpiel's Hearts to the arena, as a referee and as an opponent. Needs `pip install open_spiel`.

Each request is a line of fields between bars, and has a line as its answer. A deal is the four hands, one after another.

    check | DEAL | POINTS | SEAT CARD LEGAL... | ...    gives "agreed", or the first difference
    move | DEAL | SECONDS | CARD...                     gives the card that the ISMCTS bot plays next
"""

import argparse
import random
import sys
from typing import Any

import pyspiel  # type: ignore[import-not-found, import-untyped, unused-ignore]

CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "CDHS"]
PASS_LEFT = 1
SEATS = 4
HAND = 13
PASSED = 3
ALL_POINTS = 26
MOST_SIMULATIONS = 2**31 - 1
GAME = pyspiel.load_game("hearts")


def dealt(deal: list[str]) -> Any:
    state = GAME.new_initial_state()
    state.apply_action(PASS_LEFT)
    for index in range(len(CARDS)):
        state.apply_action(CARDS.index(deal[index % SEATS * HAND + index // SEATS]))
    return state


def check(deal: list[str], points: list[str], steps: list[list[str]]) -> str:
    state = dealt(deal)
    for number, (seat, card, *legal) in enumerate(steps, 1):
        own = (state.current_player(), sorted(CARDS[action] for action in state.legal_actions()))
        if own != (int(seat), sorted(legal)):
            return f"at move {number}, OpenSpiel's mover and legal moves are {own}"
        state.apply_action(CARDS.index(card))
    own_points = [ALL_POINTS - score for score in state.returns()]
    is_same = state.is_terminal() and own_points == [float(count) for count in points]
    return "agreed" if is_same else f"OpenSpiel's points are {own_points}"


def move(deal: list[str], seconds: float, played: list[str], exploration: float) -> str:
    # OpenSpiel's sampler crashes when any seat but the first passes. No seat sees another's pass, so rotating
    # the deal to put the passing seat first changes nothing that it knows.
    if (seat := len(played) // PASSED) < SEATS:
        deal, played = deal[seat * HAND :] + deal[: seat * HAND], played[seat * PASSED :]
    state = dealt(deal)
    for card in played:
        state.apply_action(CARDS.index(card))
    bot = pyspiel.ISMCTSBot(
        random.getrandbits(31),
        pyspiel.RandomRolloutEvaluator(1, random.getrandbits(31)),
        uct_c=exploration,
        max_simulations=MOST_SIMULATIONS,
        final_policy_type=pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
        max_wall_clock_time=seconds,
    )
    action: int = bot.step(state)
    return CARDS[action]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--exploration", type=float, default=9, help="the bot's UCT constant, for returns of 0 to 26")
    exploration = parser.parse_args().exploration
    for line in sys.stdin:
        match [field.split() for field in line.split("|")]:
            case [["check"], deal, points, *steps]:
                print(check(deal, points, steps), flush=True)
            case [["move"], deal, [seconds], played]:
                print(move(deal, float(seconds), played, exploration), flush=True)
            case _:
                break


if __name__ == "__main__":
    main()
