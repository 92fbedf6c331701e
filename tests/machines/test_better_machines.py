"""Our own two machines, and `tune`, which found them."""

import json
import signal
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings

import hexanalog as ha
from hexanalog.experiments.tune.descent import Descent
from hexanalog.experiments.tune.parameters import ParameterSpace
from hexanalog.experiments.tune.training import TrainingSet
from hexanalog.machines.sheet_patterns import VALUES

from helpers import ROOT, as_json, hex_games, needs_ngspice, positions
from helpers.certificate import certify, values_of

E96 = {round(100 * 10 ** (step / 96)) for step in range(96)}


def is_e96(ohms):
    return round(float(f"{ohms:.6e}"[:8]) * 100, 3) in E96


def test_unbeaten_never_loses_even_as_a_kit_of_1_percent_parts_that_is_read_to_4_millivolts(cli):
    ohms, gains = values_of(as_json(cli("machine birdcage:4 --machine unbeaten --json")))
    assert all(map(is_e96, ohms))
    kit = ha.build(ha.position("birdcage:4"), machine="unbeaten").bench
    series = kit.series_ohms / kit.machine.ohms
    assert (
        certify(ha.game("birdcage:4"), ohms, gains, tolerance=0.01, resolution=0.004 / 5, series=series)
        > 100_000
    )
    assert as_json(cli("refute birdcage:4 --machine unbeaten --ties some --json"))["verdict"] == "unbeaten"


def test_the_certificate_fails_for_shannon_s_values():
    assert certify(ha.game("birdcage:3"), [1] * 13, [1] * 13) is None
    assert certify(ha.game("birdcage:2"), [1] * 5, [1] * 5)


@needs_ngspice
def test_unbeaten_has_a_kit_and_lamps(cli):
    line = "birdcage:4 a1 c3 --machine unbeaten"
    move = as_json(cli(f"inspect {line} --solver exact --json"))["move"]
    assert as_json(cli(f"inspect {line} --lamps --json"))["lamps"]["lit"] == move
    assert not cli("build birdcage:4 --machine unbeaten --out kit").err
    guide = Path("kit/guide.html").read_text(encoding="utf-8")
    assert all(words in guide for words in ("own design", "plays Cut and moves first", "with no division"))
    assert as_json(cli("inspect a1 c3 --kit kit --json"))["move"] == move


def test_a_kit_is_not_taken_for_another_machine(cli):
    cli("build birdcage:4 --out kit")
    assert "the machine that you named: R_a1" in cli("inspect a1 --kit kit --machine unbeaten").err


@needs_ngspice
@settings(max_examples=25)
@given(positions(hex_games(5)))
def test_two_sheet_reads_alike_in_ngspice_in_the_ideal_solver_and_in_bulk(position):
    spice, ideal = (ha.read(position, solver, machine="two-sheet") for solver in ("ngspice", "ideal"))
    batch = ha.read_many(
        position.game, [position.board], position.game.players[position.mover], machine="two-sheet"
    )
    assert dict(spice.signals) == pytest.approx(dict(ideal.signals), abs=1e-8)
    assert spice.candidates == ideal.candidates == tuple(np.array(position.game.sites)[batch.candidates[0]])


def test_two_sheet_treats_both_colours_and_both_ends_alike():
    def signals(columns, rows, black, white, to_play, place):
        def name(point):
            column, row = place(*point)
            return f"{chr(97 + column)}{row + 1}"

        start = ha.game(f"hex:{columns}x{rows}").setup(
            {"black": [*map(name, black)], "white": [*map(name, white)]}, to_play
        )
        found = ha.read(start, "ideal", machine="two-sheet").signals
        return [found.get(name(point)) for point in product(range(6), range(5))]

    one = [(2, 2), (1, 0), (4, 3)]
    other = [(3, 1), (0, 4)]
    plain = signals(6, 5, one, other, "white", lambda *point: point)
    assert signals(5, 6, other, one, "black", lambda *point: point[::-1]) == pytest.approx(plain)
    assert signals(6, 5, one, other, "white", lambda column, row: (5 - column, 4 - row)) == pytest.approx(
        plain
    )


def test_two_sheet_is_as_strong_as_the_manual_says():
    for size, least in ((7, 0.88), (9, 0.85)):
        assert (
            ha.match(f"hex:{size}", "machine:two-sheet", "machine", games=400, seed=5).share(0).value > least
        )
    rows = map(json.loads, (ROOT / "tests/data/hex-solved.jsonl").read_text().splitlines())
    right = [
        ha.read(ha.position(f"hex:{row['size']}", *row["moves"]), "ideal", machine="two-sheet").move in wins
        for row in rows
        if (wins := row["winning_moves"])
    ]
    assert np.mean(right) >= 0.9


def test_two_sheet_s_values_differ_so_that_tune_keeps_its_patterns_apart():
    ohms = [ohms for ohms, *_ in VALUES.values()]
    weights = [weight for _, *pairs in VALUES.values() for pair in pairs for weight in pair]
    assert len(set(ohms)) == len(ohms)
    assert len(set(weights)) == len(weights)


def test_a_picture_has_both_sheets_and_says_whose_design_it_is():
    svg = ha.picture(ha.read(ha.position("hex:4 b2"), "ideal", machine="two-sheet")).to_bytes("svg").decode()
    assert svg.count("s sheet") == 2
    assert "own design" in svg


@pytest.mark.parametrize(("name", "machine"), [("hex:4", "two-sheet"), ("birdcage:3", "standard")])
def test_the_cost_is_the_cross_entropy_of_real_readings_and_its_slopes_are_right(name, machine):
    game = ha.game(name)
    draw = np.random.default_rng(0)
    space = ParameterSpace.of(ha.machine(game, machine), gains=True, afresh=False)
    going = [each for each in ha.random_positions(game.start(), 30) if not each.winner]
    boards = np.array([each.board for each in going])
    training = TrainingSet.of(
        boards, np.array([each.mover for each in going]), (draw.random(boards.shape) < 0.4) & (boards == 0)
    )
    parameters = space.start + draw.normal(0, 0.1, len(space.start))
    step = draw.normal(0, 1e-6, len(space.start))
    descent = Descent(space, 1, int)
    cost, slopes = descent.cost(parameters, training, 5.0)
    after = descent.cost(parameters + step, training, 5.0)[0]
    assert after - cost == pytest.approx(slopes @ step, rel=0.01)

    players = np.array(game.players)[training.movers]
    signals = ha.read_many(game, training.boards, players, machine=space.machine_with(parameters)).signals * (
        training.boards == 0
    )
    odds = np.exp(5 * signals / np.abs(signals).max(axis=1, keepdims=True)) * (training.boards == 0)
    assert cost == pytest.approx(
        -np.log((odds * training.good).sum(axis=1) / odds.sum(axis=1)).sum(), rel=2e-3
    )


@pytest.mark.parametrize("flags", ["", "--e96"])
def test_tune_makes_the_small_cage_unbeaten(cli, flags):
    report = as_json(
        cli(
            "tune birdcage:3 --against perfect -o small.json --jobs 1 --seconds 20 --rounds 25 "
            f"{flags} --json"
        )
    )
    ohms, gains = values_of(json.loads(Path("small.json").read_text()))
    assert report["verdict"] == "unbeaten"
    assert certify(ha.game("birdcage:3"), ohms, gains)
    assert all(map(is_e96, ohms)) == bool(flags)


def test_tune_claims_nothing_that_it_has_not_proved(cli):
    assert (
        as_json(cli("tune birdcage:3 --against perfect -o one.json --jobs 1 --seconds 5 --rounds 1 --json"))[
            "verdict"
        ]
        == "beaten"
    )


@pytest.mark.parametrize(
    "line",
    [
        "hex:4 --against machine --rounds 12",
        "hex:4 --machine two-sheet --afresh --against perfect --rounds 1",
    ],
)
def test_tune_gets_stronger_and_a_seed_repeats_on_any_number_of_cores(cli, line, monkeypatch):
    monkeypatch.setattr("hexanalog.experiments.tune.check.MOST_GAMES", 480)  # each opening from both sides
    for jobs in (1, 2):
        cli(f"tune {line} -o best.json --jobs {jobs} --seed 3 --seconds 600")
        Path("best.json").rename(f"{jobs}.json")
    assert Path("1.json").read_text() == Path("2.json").read_text()
    assert ha.match("hex:4", "machine:1.json", "machine", games=400).share(0).value > 0.52


def test_an_opponent_given_twice_is_reported_once():
    tuning = ha.tune(ha.game("hex:3"), ["machine", "random", "machine"], jobs=1, rounds=1, seconds=600)
    assert [each.against for each in tuning.strengths] == ["machine", "random"]


def test_ctrl_c_ends_the_rounds_and_leaves_a_machine(tmp_path):
    command = [
        sys.executable,
        "-m",
        "hexanalog",
        *["tune", "hex:5", "--against", "machine", "-o", "best.json"],
    ]
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        assert "Round 1" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert "interrupted" in process.communicate()[0]
    assert process.returncode == 130
    assert ha.machine(ha.game("hex:5"), tmp_path / "best.json").name == "best"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("inspect birdcage:3 --machine unbeaten", "birdcage:4 with Cut first"),
        ("inspect birdcage:4 --first short --machine unbeaten", "Short starts"),
        ("inspect torus:4 --machine two-sheet", "plays Hex"),
        ("inspect hex:400 --machine two-sheet", "100,000 cells"),
        ("build hex:3 --machine two-sheet --out kit", "several sites"),
        ("tune hex:40 --against machine -o out.json", "1,000 nodes"),
        ("tune hex:4 --against nobody -o out.json", "Unknown player"),
        ("tune hex:4 --against machine --e96 -o out.json", "--e96"),
    ],
)
def test_what_they_can_t_do_is_refused(cli, line, cause):
    outcome = cli(line)
    assert outcome.status == 2, outcome.err
    assert cause in outcome.err, outcome.err


def test_tune_does_not_hand_back_a_weaker_machine(cli):
    outcome = cli("tune birdcage:4 --machine unbeaten --against machine --rounds 2 --jobs 1 -o again.json")
    kept, shipped = (
        values_of(json.loads(cli(f"machine birdcage:4 --machine {name} --json").out))
        for name in ("again.json", "unbeaten")
    )
    assert kept == shipped
    assert "played worse" in outcome.err
