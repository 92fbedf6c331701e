import json
from dataclasses import replace
from pathlib import Path

import pytest

import hexanalog as ha
from hexanalog.solvers import ideal, registry

from helpers import SHORT_HAS_WON, as_json, needs_ngspice

pytestmark = needs_ngspice


def test_one_position_is_shown_node_by_node_and_branch_by_branch(cli):
    outcome = cli("compare birdcage:3 a5 c5")
    rows = {words[0]: words[1:4] for line in outcome.out.splitlines() if (words := line.split())}
    assert outcome.status == 0
    assert rows["a2"] == [f"{49 / 129:.9g}"] * 3
    assert rows["R_c3"] == [f"{71 / 129:.9g}"] * 3


def test_random_positions_are_seeded_and_plotted(cli):
    first, again = (
        as_json(cli("compare hex:4 --random 25 --seed 7 --json --plot errors.png")) for _ in range(2)
    )
    assert first == again
    assert first["positions"] == 25
    assert first["solvers"] == ["ngspice", "ideal", "exact"]
    assert first["move_mismatches"] == 0
    assert 0 < first["max_voltage_error"] < 1e-9
    assert Path("errors.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("factor", "mismatches"), [(1 + 1e-7, 0), (3, 1)])
def test_a_wrong_solver_fails_the_comparison(cli, monkeypatch, factor, mismatches):
    solve = ideal.solve

    def with_one_resistor_wrong(circuit):
        value = circuit.value.copy()
        value[circuit.wiring.names.find("R_c3")] *= factor
        return solve(replace(circuit, value=value))

    monkeypatch.setattr(ideal, "solve", with_one_resistor_wrong)
    monkeypatch.setattr(registry, "check_kirchhoff", lambda *_, **__: None)
    outcome = cli("compare birdcage:3 a5 c5 --json")
    report = json.loads(outcome.out)
    assert outcome.status == 1
    assert report["agree"] is False
    assert report["move_mismatches"] == mismatches
    assert report["max_voltage_error"] > 1e-9
    assert "DISAGREE" in cli("compare birdcage:3 a5 c5").out


def test_a_gap_below_the_tie_tolerance_is_reported_as_such(cli):
    command = "compare birdcage:2 --set R_c3=1.00000000001"
    report = as_json(cli(f"{command} --json"))
    assert report["move_mismatches"] == 0
    assert report["near_ties"][0]["candidates"] == {"exact": ["a3"]} | {
        s: ["a1", "c1", "a3", "c3"] for s in ("ngspice", "ideal")
    }
    assert "below the tie tolerance" in cli(command).out


def test_the_solvers_can_be_chosen(cli):
    assert as_json(cli("compare hex:3 --solver exact --json"))["solvers"] == ["ngspice", "exact"]
    assert as_json(cli("compare hex:3 --solver ideal,exact --json"))["solvers"] == ["ideal", "exact"]
    with pytest.warns(ha.Notice, match="too large for the exact solver"):
        assert ha.compare(ha.game("hex:34").start()).solvers == ("ngspice", "ideal")


def test_a_game_that_short_has_won_is_not_solved(cli):
    outcome = cli(f"compare {SHORT_HAS_WON}")
    assert outcome.status == 0
    assert "Short has won" in outcome.out
