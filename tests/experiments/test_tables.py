"""Results as tables, which pandas and polars take as they are."""

import pandas as pd
import polars as pl
import pytest

import hexanalog as ha

BRIDGE = ha.position("birdcage:2")
RESULTS = {
    "match": lambda: ha.match(ha.game("hex:3"), "perfect", "random", games=6),
    "sweep": lambda: ha.sweep(BRIDGE, ha.real_machine(BRIDGE.game, solver="exact"), "R_c3", 0.5, 2, steps=6),
    "study": lambda: ha.tolerance(BRIDGE, "5%", builds=20),
    "review": lambda: ha.review(ha.position("hex:3 b2 a1 b1"), solver="exact"),
    "tuning": lambda: ha.tune(ha.game("hex:3"), "random", rounds=2),
}


@pytest.fixture(scope="module")
def tables():
    return {name: result().table() for name, result in RESULTS.items()}


@pytest.mark.parametrize("name", RESULTS)
def test_pandas_and_polars_find_the_same_shape(tables, name):
    rows = len(next(iter(tables[name].values())))
    assert rows > 0
    assert pd.DataFrame(tables[name]).shape == pl.DataFrame(tables[name]).shape == (rows, len(tables[name]))


@pytest.mark.parametrize("name", RESULTS)
def test_no_column_holds_python_objects(tables, name):
    assert pl.Object not in pl.DataFrame(tables[name]).dtypes


def test_a_match_s_table_names_the_winners(tables):
    games = pd.DataFrame(tables["match"])
    assert list(games[games.starter == "perfect"].winner) == ["perfect"] * 3


def test_a_sweep_s_table_has_the_bridge_s_current_at_each_value(tables):
    # Wheatstone's bridge with one arm of r, on 1 V.
    expected = [abs(r - 1) / (5 * r + 3) for r in tables["sweep"]["value"]]
    assert tables["sweep"]["signal_b2"] == pytest.approx(expected)


def test_a_review_s_table_has_a_row_for_each_move(tables):
    assert tables["review"]["played"] == ["b2", "a1", "b1"]


def test_a_tuning_s_table_has_a_row_for_each_round(tables):
    assert tables["tuning"]["round"] == [1, 2]
