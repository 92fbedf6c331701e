"""The strength of `two-sheet`, and how much error `unbeaten` can bear. Name one, or get both."""

import json
import sys
from pathlib import Path

import numpy as np

import hexanalog as ha
from hexanalog.basics.statistics import Share
from hexanalog.machines.files.writing import machine_json

sys.path.append(str(Path(__file__).parents[1]))
from helpers.certificate import certify, values_of


def two_sheet():
    for size, games in ((7, 2 * 49 * 48), (9, 2000), (11, 2000)):
        result = ha.match(f"hex:{size}", "machine:two-sheet", "machine", games=games, opening=2, seed=7)
        print(f"against Shannon's on hex:{size}, {games} games: {result.share(0)}", flush=True)
    result = ha.match("hex:7", "machine:two-sheet", "mcts:10000", games=200, seed=7)
    print(f"against mcts:10000 on hex:7: {result.share(0)}", flush=True)
    rows = map(json.loads, (Path(__file__).parents[1] / "data/hex-solved.jsonl").read_text().splitlines())
    solved = [(ha.position(f"hex:{row['size']}", *row["moves"]), row["winning_moves"]) for row in rows]
    drawn = (each for size in (5, 6) for each in ha.random_positions(ha.position(f"hex:{size}"), 1500, 99))
    random = [(each, ha.solve(each).winning_moves) for each in drawn if len(each.moves) > 5]
    open_ones = [(each, wins) for each, wins in random if 0 < len(wins) < len(each.legal_moves)]
    for name, cases in (
        ("Benzene's", [case for case in solved if case[1]]),
        ("random 5×5 and 6×6", open_ones),
    ):
        for machine in ("standard", "two-sheet"):
            hits = sum(ha.read(each, "ideal", machine=machine).move in wins for each, wins in cases)
            print(
                f"{machine}, a winning move in {name} positions: {hits} of {len(cases)}, "
                f"{Share(hits, len(cases))}"
            )


def unbeaten(builds=60):
    game = ha.game("birdcage:4")
    machine = ha.machine(game, "unbeaten")
    ohms, gains = values_of(machine_json(machine))
    print(f"positions that Short can reach: {certify(game, ohms, gains):,}")
    kit = ha.build(game.start(), machine=machine).bench
    series = {"series": kit.series_ohms / kit.ohms}
    for fixed, varied, values in (
        ({}, "lead", (0.035, 0.03, 0.029, 0.02)),
        ({}, "tolerance", (0.02, 0.01, 0.001)),
        ({"tolerance": 0.001} | series, "resolution", (0.003, 0.002, 0.001, 0)),
        ({"tolerance": 0.01} | series, "resolution", (0.001, 0.0008, 0.0005, 0)),
    ):
        most = next(each for each in values if certify(game, ohms, gains, **fixed, **{varied: each}))
        print(f"the guarantee holds with {varied} {most:.2%} {fixed or ''}", flush=True)
    draw = np.random.default_rng(0)
    for tolerance in (0.05, 0.01, 0.001):
        drawn = np.array(ohms) * (1 + draw.uniform(-tolerance, tolerance, (builds, len(ohms))))
        built = (
            machine.with_parts({f"R_{site}": each for site, each in zip(game.sites, row, strict=True)})
            for row in drawn
        )
        beaten = sum(ha.refute(game, "some", machine=each).verdict != "unbeaten" for each in built)
        print(f"{tolerance:.1%} builds that perfect play can beat: {beaten} of {builds}", flush=True)


if __name__ == "__main__":
    for measure in (two_sheet, unbeaten):
        if measure.__name__ in sys.argv[1:] or not sys.argv[1:]:
            measure()
