"""The tutorial's game in the real runtime: its rules against OpenSpiel's, and the strength of its bots."""

import json
import random
import shutil
from collections import Counter
from typing import Any

import pytest
import rest
from installed import serve
from programs import ROOT, TURNHALL, Scope, eventually

pytestmark = pytest.mark.slow
GAME = ROOT / "examples/liars-dice"
# Logs what the rules say before each move, so that a whole game takes one request.
SPY = """
export default {
  ...rules,
  play(state, turn) {
    console.log(JSON.stringify([rules.outcome(state), rules.movers(state), rules.legalMoves(state, turn.seat)]));
    rules.play(state, turn);
  },
};
"""


def actions_of(state: Any) -> dict[str, int]:
    """OpenSpiel's legal actions, by our names for them: its `3-4` and `Liar` are our `3x4` and `liar`."""
    return {state.action_to_string(action).lower().replace("-", "x"): action for action in state.legal_actions()}


def rolled(game: Any, dice: list[int]) -> Any:
    state = game.new_initial_state()
    for die in dice:
        state.apply_action(die - 1)
    return state


def random_moves(state: Any, seed: int) -> list[dict[str, Any]]:
    chance, played = random.Random(seed), []
    while not state.is_terminal():
        actions = actions_of(state)
        moves = list(actions)
        # Bids picked from all are soon absurd, so half of the games have only small raises, whose calls are close.
        move = chance.choice(moves if seed % 2 else moves[:6] + moves[-1:])
        played.append({"seat": state.current_player(), "move": move})
        state.apply_action(actions[move])
    return played


def test_the_rules_for_two_agree_with_openspiel(scope: Scope) -> None:
    # Here, since only tests/run --full installs it.
    import pyspiel

    (scope.folder / "spied.js").write_text(
        (GAME / "rules.js").read_text().replace("export default", "const rules =") + SPY
    )
    _, port = serve(scope, [TURNHALL, "game", "dev", "spied.js", "--no-open"])
    reasons: Counter[str] = Counter()
    for seed in range(10_000):
        dice = seed % 5 + 1
        game = pyspiel.load_game("liars_dice", {"numdice": dice})
        # Legal moves do not depend on the dice, so they can be chosen before the server rolls.
        moves = random_moves(rolled(game, [1] * 2 * dice), seed)
        request = {"seats": 2, "options": {"dice": dice}, "seed": seed, "moves": moves}
        ours = json.loads(rest.send(port, "/workbench/api/play", request)[1])
        assert ours["problem"] is None, request

        first, second = ours["position"]["state"]["hands"]
        theirs = rolled(game, first + second)
        for played in ours["moves"]:
            actions = actions_of(theirs)
            assert json.loads(*played["output"]) == [None, [theirs.current_player()], list(actions)], request
            theirs.apply_action(actions[played["move"]])
        outcome = ours["position"]["outcome"]
        assert theirs.is_terminal() and [2 * score - 1 for score in outcome["scores"]] == theirs.returns(), request
        reasons[outcome["reason"]] += 1
    print(reasons)
    assert min(reasons["true-bid"], reasons["caught-lying"]) > 500


def test_hard_wins_four_games_in_five_against_easy(scope: Scope) -> None:
    shutil.copytree(GAME, scope.folder / "games/liars-dice")
    _, port = serve(scope, [TURNHALL, "serve", "--games", "games", "--rate-limits", "off", "--bot-think-time", "200ms"])
    owner = rest.Guest(port)

    def create(hard_seat: int) -> str:
        seats = [{"bot": "hard" if seat == hard_seat else "easy"} for seat in range(2)]
        return owner.call("games", {"gameType": "liars-dice", "seats": seats})["game"]["id"]

    def score(game_id: str, seat: int) -> float:
        result = eventually("a game's end", lambda: owner.game(game_id).get("result"))
        assert result["reason"] in ("true-bid", "caught-lying")
        return result["scores"][seat]

    scores = []
    while len(scores) < 400:
        games = [(create(seat), seat) for seat in range(2)]
        scores += [score(*game) for game in games]
    print(f"hard won {sum(scores):.0f} of {len(scores)} games")
    assert sum(scores) >= 0.8 * len(scores)
