"""Tuning the weakest link by its gradient."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import hexanalog as ha
from hexanalog.experiments.tune.descent import Descent
from hexanalog.experiments.tune.hex_table import joining_sets
from hexanalog.experiments.tune.parameters import ParameterSpace
from hexanalog.experiments.tune.referee import winning_side
from hexanalog.experiments.tune.training import TrainingSet, distances_behind

from helpers import as_json
from helpers.hex_certificate import certify_hex, ohms_of

E96 = {round(100 * 10 ** (step / 96)) for step in range(96)}


@pytest.fixture(autouse=True)
def short_closing_check(monkeypatch):
    monkeypatch.setattr("hexanalog.experiments.tune.check.MOST_GAMES", 4)


def uneven(game, volts=1):
    """A space of parameters, and a point in it at which no signals tie."""
    space = ParameterSpace.of(ha.machine(game, volts=volts), gains=False, afresh=False)
    return space, np.random.default_rng(0).normal(0, 0.3, len(space.start))


def unfinished(game, count):
    return [each for each in ha.random_positions(game.start(), count, 1) if not each.winner]


def black_joins(game, cells):
    board = np.zeros(len(game.sites), np.int8)
    board[list(cells)] = 1
    return game.winner_on(board) == "black"


def gap_by_definition(position, volts, cell):
    """Try every set of free cells as those below the cell, and take the one that is nearest to the truth."""
    stones = set(np.flatnonzero(position.board == 1))
    others = set(np.flatnonzero(position.board == 0)) - {cell}
    truly_below = {other for other in others if volts[other] < volts[cell]}
    gaps = [2.0]
    for size in range(len(others) + 1):
        for below in map(set, combinations(others, size)):
            joins_without = black_joins(position.game, stones | below)
            if not joins_without and black_joins(position.game, stones | below | {cell}):
                gaps.append(
                    max((abs(volts[other] - volts[cell]) for other in below ^ truly_below), default=0)
                )
    return min(gaps)


@pytest.mark.parametrize("name", ["hex:3", "hex:2x4", "hex:4x2", "hex:1"])
def test_the_table_of_joining_sets_follows_the_rules(name):
    game = ha.game(name)
    cells = range(len(game.sites))
    expected = [
        black_joins(game, (cell for cell in cells if bits >> cell & 1)) for bits in range(2 ** len(cells))
    ]
    assert joining_sets(game).tolist() == expected


def test_a_gap_is_the_least_change_of_voltages_that_makes_a_cell_the_weakest_link():
    game = ha.game("hex:3")
    space, parameters = uneven(game)
    machine = space.machine_with(parameters)
    positions = [each for each in unfinished(game, 30) if len(each.legal_moves) <= 7]
    assert len(positions) > 10
    for position in positions:
        voltages = ha.read(position, "ideal", machine=machine).voltages
        volts = [voltages[site] for site in game.sites]
        free = np.flatnonzero(position.board == 0)
        gaps = distances_behind(machine, position.board[None], position.mover)[0]
        assert gaps[free] == pytest.approx([gap_by_definition(position, volts, cell) for cell in free])


@pytest.mark.parametrize("name", ["hex:4", "hex:3x5"])
def test_the_cell_with_no_gap_is_the_machine_s_move(name):
    game = ha.game(name)
    space, parameters = uneven(game)
    machine = space.machine_with(parameters)
    for position in unfinished(game, 40):
        gaps = distances_behind(machine, position.board[None], position.mover)[0]
        moves = tuple(game.sites[cell] for cell in np.flatnonzero(gaps == 0))
        assert moves == ha.read(position, "ideal", machine=machine).candidates


def random_training(game):
    positions = unfinished(game, 40)
    boards = np.array([each.board for each in positions])
    good = (np.random.default_rng(0).random(boards.shape) < 0.5) & (boards == 0)
    # Some good move can become the weakest link, as a winning one always can.
    good[np.arange(len(boards)), ha.read_many(game, boards).move] = True
    return TrainingSet.of(boards, np.array([each.mover for each in positions]), good)


@pytest.mark.parametrize("name", ["hex:4", "hex:3x4"])
def test_each_slope_agrees_with_finite_differences(name):
    game = ha.game(name)
    space, parameters = uneven(game)
    training = random_training(game)
    descent = Descent(space, 1, int)

    def cost(at):
        return descent.cost(at, training, 20.0).total

    steps = 1e-5 * np.eye(len(parameters))
    differences = [(cost(parameters + step) - cost(parameters - step)) / 2e-5 for step in steps]
    slopes = descent.cost(parameters, training, 20.0).slopes
    assert np.abs(slopes).max() > 1
    assert slopes == pytest.approx(differences, abs=1e-3)


@pytest.mark.parametrize("volts", [1, 12])
def test_the_cost_is_the_cross_entropy_of_the_gaps_on_any_supply(volts):
    game = ha.game("hex:4")
    space, parameters = uneven(game, volts)
    training = random_training(game)
    odds = np.exp(-20 * distances_behind(space.machine_with(parameters), training.boards, 0))
    expected = -np.log((odds * training.good).sum(axis=1) / odds.sum(axis=1)).sum()
    assert Descent(space, 1, int).cost(parameters, training, 20.0).total == pytest.approx(expected, rel=5e-3)


@pytest.mark.parametrize("name", ["hex:3", "hex:3x4", "hex:4x3", "hex:1x2", "hex:2x5"])
def test_the_side_that_is_tuned_is_the_one_that_wins(name):
    game = ha.game(name)
    assert game.players[winning_side(game)] == ha.solve(game.start()).winner


@pytest.mark.parametrize(("seed", "flags"), [(1, ""), (2, ""), (1, "--e96")])
def test_tune_makes_hex_4_unbeaten(cli, seed, flags):
    line = (
        f"tune hex:4 --against perfect -o new.json --jobs 1 --seconds 600 --rounds 16 --seed {seed} {flags}"
    )
    assert as_json(cli(f"{line} --json"))["check"] == "proved"
    ohms = ohms_of(json.loads(Path("new.json").read_text()))
    assert certify_hex(4, 4, ohms)
    are_sold = {round(float(f"{each:e}"[:8]) * 100, 3) for each in ohms.values()} <= E96
    assert are_sold == bool(flags)


def test_where_white_wins_the_machine_is_tuned_to_move_second(cli):
    outcome = cli("tune hex:3x4 --against perfect -o new.json --jobs 1 --seconds 600 --rounds 20")
    assert "Moving second it is unbeaten" in outcome.out
    start = ha.position("hex:3x4")
    verdicts = {ha.refute(start.play(move), "some", machine="new.json").verdict for move in start.legal_moves}
    assert verdicts == {"unbeaten"}


def test_a_machine_that_still_loses_as_white_is_said_to():
    assert ha.tune(ha.game("hex:3x4"), "perfect", jobs=1, rounds=1, seconds=600).verdict == "beaten"


def test_the_learning_curve_counts_the_losing_positions_down():
    curve = ha.tune(ha.game("hex:2"), "perfect", jobs=1, rounds=5, seconds=600).table()
    assert curve["losing_positions"][0] > 0
    assert curve["losing_positions"][-1] == 0
