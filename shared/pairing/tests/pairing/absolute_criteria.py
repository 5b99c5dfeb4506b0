"""Asks gacrux, FIDE's checker, which pairings in some TRF files break an absolute criterion of C.04.3.

Prints a line for each round: the file, the round, a verdict and the pairs at fault. The verdict is `legal`, `illegal`,
or `impossible` when gacrux finds no legal pairing either.
"""

import sys
from pathlib import Path
from typing import Any

from gacrux.gacruxexeptions import GacruxNoLegalPairing
from gacrux.pairingdutch import pairing_dutch
from gacrux.trf2json import trf2json

BYE = 0


def judge(tournament: dict[str, Any], number: int) -> tuple[str, list[tuple[int, int]]]:
    engine = pairing_dutch(tournament, number, {"experimental": [], "verbose": 0, "top_color": "w"})
    players, edges = engine.get_crosstable([], False, 0).init_engine(tournament, number, 1, "w", "cid")

    def is_legal(white: int, black: int) -> bool:
        # `canmeet` covers C1 (no rematch), C2 (who may have the bye) and C3 (absolute preferences that clash).
        if not edges[white][black]["canmeet"]:
            return False
        # An absolute preference, such as `w2`, is granted unless the opponent has the same one.
        wishes = players[white]["cop"], players[black]["cop"]
        return black == BYE or wishes[0] == wishes[1] or (wishes[0] != "b2" and wishes[1] != "w2")

    pairs = [
        (player["cid"], int(cell[:-1]))
        for player in players
        if player["cid"] != BYE and player["rfp"] and (cell := player["hst"]["val"]).endswith("w")
    ]
    seated = sorted(player for pair in pairs for player in pair if player != BYE)
    assert seated and seated == [player["cid"] for player in players[1:] if player["rfp"]], (number, pairs)
    faults = [pair for pair in pairs if not is_legal(*pair)]
    if not faults:
        return "legal", faults
    try:
        engine.compute_pairing(False)
    except GacruxNoLegalPairing:
        return "impossible", faults
    return "illegal", faults


for path in sys.argv[1:]:
    report = trf2json()
    report.parse_file(Path(path).read_text(), 0)
    event = report.get_tournament(1)
    # Its `currentRound` leaves out a last round in which every game was forfeited.
    for round_number in range(1, max(game["round"] for game in event["gameList"]) + 1):
        print(path, round_number, *judge(event, round_number), sep="\t")
