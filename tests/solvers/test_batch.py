import tracemalloc
from collections import Counter

import numpy as np
import pytest
from hypothesis import given

import hexanalog as ha
from hexanalog.basics.names import Names
from hexanalog.circuits.wiring import Bank, Kind, Wiring
from hexanalog.solvers import ideal
from hexanalog.solvers.batch.solver import BatchSolver

from helpers import graph_games, hex_games, needs_ngspice, positions, python, switching_games


def assert_same(batch, index, reading, slack=1e-12):
    sites = reading.position.game.sites
    assert tuple(np.array(sites)[batch.candidates[index]]) == reading.candidates, reading
    assert batch.move[index] == (sites.index(reading.move) if reading.move else -1)
    for site, signal in reading.signals.items() if reading.move else ():
        assert abs(batch.signals[index, sites.index(site)] - signal) <= slack


@pytest.mark.parametrize("name", ["hex:7", "hex:5x3", "birdcage:4"])
def test_a_batch_equals_single_readings(name):
    game = ha.game(name)
    seen = Counter()
    sample = list(ha.random_positions(game.start(), 400, seed=5))
    batch = ha.read_many(game, [p.board for p in sample], [game.players[p.mover] for p in sample])
    for index, position in enumerate(sample):
        reading = ha.read(position, "ideal")
        assert_same(batch, index, reading)
        seen.update(
            tie=len(reading.candidates) > 1, over=not reading.move, island=None in reading.voltages.values()
        )
    assert min(seen["tie"], seen["over"], seen["island"] or name[0] == "h") > 0


@needs_ngspice
@given(
    positions(hex_games(6) | switching_games() | graph_games([None, 0.5, 47.0]) | graph_games([0.01, 1e7]))
)
def test_a_batch_equals_ngspice_and_exact_arithmetic(position):
    batch = ha.read_many(position.game, [position.board], ohms=2, volts=3)
    assert_same(batch, 0, ha.read(position, "ngspice", ohms=2, volts=3), 1e-9)
    exact = ha.read(position, "exact", ohms=2, volts=3)
    assert set(exact.candidates) <= set(np.array(position.game.sites)[batch.candidates[0]])


@pytest.mark.parametrize("name", ["hex:4", "birdcage:3", "hex:52"])
def test_any_mix_of_stones_and_either_player(name):
    game = ha.game(name)
    draw = np.random.default_rng(3)
    count = 3 if name == "hex:52" else 200
    boards = draw.choice(3, (count, len(game.sites)), p=[0.5, 0.35, 0.15])
    players = draw.choice(game.players, count)
    batch = ha.read_many(game, np.asfortranarray(boards), players)
    for index, board in enumerate(boards):
        stones = {
            player: np.array(game.sites)[board == state] for state, player in enumerate(game.players, 1)
        }
        assert_same(batch, index, ha.read(game.setup(stones, players[index]), "ideal"))


@pytest.mark.parametrize(
    ("name", "varied", "fixed"), [("hex:3", "R_a1_b1", "R_c3_right"), ("birdcage:2", "R_c3", "R_a1")]
)
def test_each_board_may_have_its_own_parts(name, varied, fixed):
    start = ha.position(name)
    values = np.geomspace(0.1, 30, 37)
    batch = ha.read_many(start.game, np.tile(start.board, (37, 1)), parts={varied: values, fixed: "2R2"})
    for index, ohms in enumerate(values):
        assert_same(batch, index, ha.read(start, "ideal", parts={varied: ohms, fixed: 2.2}))


def test_the_kernel_takes_any_wiring_such_as_a_ring_with_a_floating_source():
    # 3 V between b and a drives 1 A round three ohms, until the switch shorts one of them.
    banks = [
        Bank(Kind.SOURCE, ["V"].__getitem__, [2], 1, 3.0),
        Bank(Kind.RESISTOR, ["R1", "R2", "R3"].__getitem__, [2, 3, 0], [3, 0, 1], 1.0),
        Bank(Kind.SHORT, ["Vs"].__getitem__, [3], 0, site=0, closed_in=(1,)),
    ]
    wiring = Wiring.from_banks(Names.listed(["0", "a", "b", "c"]), 0, banks)
    volts = np.empty((2, 3))
    BatchSolver(wiring, wiring.value, np.array([[1, 0], [2, 0], [3, 0]])).solve(np.int8([[0], [1]]), volts)
    assert volts == pytest.approx(np.array([[-1, 2, 1], [-1.5, 1.5, 0]]))


def test_threads_change_nothing_and_working_memory_is_bounded():
    game = ha.game("hex:7")
    boards = np.random.default_rng(1).choice(3, (200_000, 49), p=[0.6, 0.2, 0.2]).astype(np.int8)
    one = ha.read_many(game, boards, "black", jobs=1)
    tracemalloc.start()
    two = ha.read_many(game, boards, "black", jobs=2)
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert all(
        np.array_equal(getattr(one, field), getattr(two, field))
        for field in ("move", "signals", "candidates")
    )
    assert peak - kept < 3e6


@pytest.mark.parametrize(
    ("boards", "options", "words"),
    [
        (np.zeros((2, 8), np.int8), {}, r"shape \(positions, 9\)"),
        (np.zeros(9, np.int8), {}, "shape"),
        ([[0] * 9, [0]], {}, "differ in length"),
        (np.zeros((2, 9)), {}, "whole numbers"),
        ("a1", {}, "shape"),
        (np.full((2, 9), 256), {}, r"boards\[0, 0\] is 256"),
        (-np.eye(9, dtype=np.int8), {}, "is -1"),
        (np.zeros((2, 9), int), {"to_play": "cut"}, "black and white"),
        (np.zeros((2, 9), int), {"to_play": ["black"]}, "each of the 2"),
        (np.zeros((2, 9), int), {"to_play": ["black", "red"]}, "'red'"),
        (np.zeros((2, 9), int), {"parts": {"R_a1_b1": [1, 0]}}, "greater than zero"),
        (np.zeros((2, 9), int), {"parts": {"R_a1_b1": [1, np.nan]}}, "not a resistance"),
        (np.zeros((2, 9), int), {"parts": {"R_a1_b1": [1, [2, 3]]}}, "each of the 2"),
        (np.zeros((2, 9), int), {"parts": np.ones(2)}, "must map"),
        (np.zeros((2, 9), int), {"to_play": ["black", ["white"]]}, "each of the 2"),
        (np.zeros((2, 9), int), {"to_play": [1, 2]}, "black and white"),
        (np.ma.masked_equal(np.eye(9, dtype=int), 1), {}, "masked"),
        (np.zeros((2, 9), int), {"jobs": 0}, "jobs"),
    ],
)
def test_a_bad_batch_is_refused(boards, options, words):
    with pytest.raises(ha.InputError, match=words):
        ha.read_many(ha.game("hex:3"), boards, **options)


def test_an_empty_batch():
    assert ha.read_many(ha.game("hex:3"), np.zeros((0, 9), np.int8), "black").signals.shape == (0, 9)


def test_numba_is_loaded_only_for_bulk_work_and_needs_no_cache():
    script = """
import sys, hexanalog as ha
ha.read(ha.position("birdcage:3"), "ideal").path
assert "numba" not in sys.modules
from numba.core import caching
caching.CacheImpl._locator_classes = []  # as on a read-only install with no home folder
print(ha.read_many(ha.game("birdcage:2"), [[1, 0, 0, 0, 0]]).move)
"""
    # Unoptimised code is quicker to compile, and none of it is stored.
    assert python("-c", script, env={"NUMBA_OPT": "0"}).stdout == "[1]\n"


@pytest.mark.parametrize(("name", "stones"), [("hex:70", 100), ("hex:50", 700), ("birdcage:60", 700)])
def test_iteration_and_the_compiled_selector_give_the_same_reading(name, stones, monkeypatch):
    position = next(ha.random_positions(ha.position(name), 1, seed=3))
    position = position.origin.play(*position.moves[:stones])
    plain = ha.read(position, "ideal", ohms="1M")
    monkeypatch.setattr(ideal, "_MULTIGRID_FROM", 0)
    monkeypatch.setattr(ideal, "_WIDEST_BAND", 0)
    monkeypatch.setattr(ideal, "_factored", None)
    monkeypatch.setattr("hexanalog.machines.selectors.base._COMPILED_FROM_SITES", 0)
    large = ha.read(position, "ideal", ohms="1M")
    assert large.candidates == plain.candidates
    assert large.path == plain.path
    assert large.margin == pytest.approx(plain.margin, abs=1e-12)
    assert large.point.node_volts == pytest.approx(plain.point.node_volts, abs=1e-13, nan_ok=True)


def test_json_is_the_same_when_streamed(cli, monkeypatch):
    whole = cli("inspect hex:45 c3 --solver ideal --json").out
    monkeypatch.setattr("hexanalog.views.report._STREAMED_FROM", 0)
    assert cli("inspect hex:45 c3 --solver ideal --json").out == whole
