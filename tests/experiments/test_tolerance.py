from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

import hexanalog as ha
from hexanalog.basics.statistics import Share

from helpers import as_json, needs_ngspice

pytestmark = [needs_ngspice, pytest.mark.filterwarnings("ignore:.*converter can't resolve")]
CLOSE = "birdcage:4 a1 b4 e3 d6"


def test_two_branches_swap_as_often_as_their_dividers_say():
    # The same drop lies across both, so a builder who divides by the nominal values is never misled.
    parallel = ha.game([("alpha", "beta", 1000), ("alpha", "beta", 1010)]).start()
    assert ha.tolerance(parallel, "5%", builds=2000).agreement.value == 1
    # In series, the greater resistor takes the greater drop, which can make the weaker branch look stronger.
    series = ha.game([("alpha", "a"), ("a", "beta"), ("alpha", "b", 10_200), ("b", "beta", 10_200)]).start()
    result = ha.tolerance(series, "5%", ohms="10k", builds=20_000).results[0]
    x, y, u, v = np.random.default_rng(1).uniform(0.95, 1.05, (4, 400_000))
    expected = np.mean(np.maximum(x, y) / (x + y) > np.maximum(u, v) / (u + v) / 1.02)
    assert result.agreement.value == pytest.approx(expected, abs=0.01)


def test_self_play_keeps_about_the_prototype_s_share():
    positions = []
    for opening in ha.game("hex:7").sites[:25]:
        positions.append(ha.position("hex:7", opening))
        while move := ha.read(positions[-1], "ideal").move:
            positions.append(positions[-1].play(move))
    study = ha.tolerance(positions, "5%", builds=60)
    assert study.agreement.value == pytest.approx(0.96, abs=0.02)
    assert study.grades[0.01].value == pytest.approx(0.995, abs=0.006)


def test_a_gap_that_ten_bits_cannot_resolve_is_warned_of(cli):
    outcome = cli(f"tolerance {CLOSE} --builds 500 --json --plot kept.png")
    assert "10-bit converter can't resolve" in outcome.err
    position = as_json(outcome)["positions"][0]
    reading = ha.read(ha.position(CLOSE), "exact")
    assert reading.margin * 7408 == 2
    assert position["bits_needed"] == 13
    assert position["agreement"] < 0.7
    assert Path("kept.png").read_bytes().startswith(b"\x89PNG")
    assert cli(f"tolerance {CLOSE} --builds 10 --bits 16").err == ""


def test_perfect_parts_always_agree_and_each_flaw_can_spoil_that():
    game = list(ha.random_positions(ha.position("birdcage:4"), 40, seed=2))
    assert ha.tolerance(game, 0, builds=5).every_move.value == 1
    for flaw in ({"bits": 4}, {"pull_ups": "30k"}, {"meter": "30k"}, {"contact": "2k"}):
        assert ha.tolerance(game, 0, builds=5, **flaw).agreement.value < 0.98, flaw


@pytest.mark.parametrize("text", ["hex:4 b2 c3", "birdcage:3 a5 c5"])
def test_ngspice_plays_the_same_builds_alike(text):
    flaws = {"builds": 12, "contact": 5, "pull_ups": "300k", "seed": 4}
    fast, slow = (
        ha.tolerance(ha.position(text), "20%", solver=name, **flaws) for name in ("auto", "ngspice")
    )
    assert fast.solver == "ideal"
    assert slow.solver == "ngspice"
    assert fast.results == slow.results


def test_the_meter_loads_a_node_as_a_real_resistor_does():
    position = ha.position("hex:3 b2")
    shown = ha.real_machine(position.game, ohms="100k", supply=5, meter="1M").read(position).voltages["a1"]
    rows = [(*c[:3], 1e5 if c.name[0] == "R" else 0) for c in ha.read(position, "ideal").currents[2:]]
    loaded = ha.Circuit.from_branches([*rows, ("V", "plus", "minus", 5), ("Rm", "a1", "minus", 1e6)], "minus")
    assert shown + 2.5 == pytest.approx(ha.operating_point(loaded, "ngspice").voltages["a1"], rel=1e-12)


def test_results_follow_the_seed_and_not_the_workers(cli):
    def study(options):
        return as_json(cli(f"tolerance hex:4 b2 c2 --each-move --builds 2500 --json {options}"))

    assert study("--seed 1") == study("--seed 1 --jobs 2") != study("--seed 2")
    report = study("--target 90%")
    reaching = [grade["tolerance"] for grade in report["grades"] if grade["agreement"] >= 0.9]
    assert len(report["positions"]) == 3
    assert report["loosest_tolerance"] == max(reaching)


@given(st.integers(1, 500), st.data())
def test_intervals_are_wilson_s(trials, data):
    hits = data.draw(st.integers(0, trials))
    assert Share(hits, trials).interval == pytest.approx(
        binomtest(hits, trials).proportion_ci(method="wilson")
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("hex:3 --tolerance 0.05", "Write it with %"),
        ("hex:3 --tolerance 90%", "--tolerance"),
        ("hex:3 --builds 0", "--builds"),
        ("hex:3 --bits 0", "--bits"),
        ("hex:3 --meter -1", "--meter"),
        ("hex:2 a1 b1 a2", "is over"),
        ("hex:500 --play-on", "too large"),
    ],
)
def test_bad_input(cli, options, cause):
    outcome = cli(f"tolerance {options}")
    assert outcome.status == 2
    assert cause in outcome.err
