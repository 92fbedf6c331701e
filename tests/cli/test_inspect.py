import csv
import re
from fractions import Fraction
from pathlib import Path

import pytest

import hexanalog as ha
from hexanalog.formats.edge_list import write_edge_list

from helpers import (
    AWKWARD_NAMES,
    CUT_HAS_WON,
    FLOATING_ISLAND,
    SHORT_HAS_WON,
    SOLVERS,
    as_json,
    chain_through,
    python,
)


@pytest.mark.parametrize("solver", SOLVERS)
def test_json_has_the_promised_fields(cli, solver):
    report = as_json(cli(f"inspect hex:3x3 B2 --solver {solver} --ohms 10k --volts 5 --json"))
    assert {
        key: report[key]
        for key in ("game", "moves", "stones", "to_play", "winner", "solver", "candidates", "move")
    } == {
        "game": "hex:3",
        "moves": ["b2"],
        "stones": {"black": ["b2"], "white": []},
        "to_play": "white",
        "winner": None,
        "solver": solver,
        "candidates": ["b1", "b3"],
        "move": "b1",
    }
    assert report["voltages"]["b1"] == report["signals"]["b1"] == pytest.approx(-5 * 103 / 186)
    assert report["margin"] == pytest.approx(5 * (103 / 186 - 11 / 31))
    assert {"name": "R_b1_b2", "from": "b1", "to": "b2", "amps": pytest.approx(5e-4 * 83 / 186)} in report[
        "currents"
    ]
    assert report["path"] == ["a1", "b1", "c1"]
    assert report.get("exact", {}).get("voltages", {}).get("b1") == (
        "-515/186" if solver == "exact" else None
    )


def test_json_of_finished_games_and_floating_nodes(cli):
    shorted, cut, island = (
        as_json(cli(f"inspect {text} --solver exact --json"))
        for text in (SHORT_HAS_WON, CUT_HAS_WON, FLOATING_ISLAND)
    )
    assert shorted["winner"] == "short"
    assert shorted["move"] is None
    assert shorted["voltages"] == {}
    assert cut["winner"] == "cut"
    assert cut["move"] is None
    assert cut["resistance"] is None
    assert cut["supply_current"] == 0
    assert island["voltages"]["a2"] is island["exact"]["voltages"]["a2"] is None


def test_the_map_is_shaped_like_the_board_and_needs_no_colour(cli):
    out = cli("inspect hex:3 b2 --solver ideal").out
    assert "\n".join(line.rstrip() for line in out.splitlines()[2:6]) == (
        "     a     b     c\n1  -0.19[-0.55]-0.35\n   2  -0.22   B   -0.22\n      3  -0.35[-0.55]-0.19"
    )
    assert "White plays b1: the weakest link" in out
    assert "\x1b" not in out


def test_the_map_has_colour_and_fits_a_terminal(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    env = {"FORCE_COLOR": "1", "COLORTERM": "truecolor", "TERM": "xterm", "COLUMNS": "80"}
    out = python("-m", "hexanalog", "inspect", "hex:11", "f6", "--solver", "ideal", env=env).stdout
    assert len(set(re.findall(r"48;2;\d+;\d+;\d+", out))) > 20
    assert max(map(len, re.sub(r"\x1b\[[\d;]*m", "", out).splitlines())) <= 80
    assert "% of 1.00 V" in out


def test_the_exact_solver_prints_fractions(cli):
    out = cli("inspect birdcage:3 a5 c5 --solver exact --tables").out
    assert "[71/129]" in out
    assert re.search(r"R_c3 +c4 +c2 +71/129", out)


def test_the_answer_can_be_hidden(cli):
    out = cli("inspect hex:7 --hide-answer --solver ideal").out
    assert "Black to play" in out
    assert not re.search(r"d4|\[|Path|Margin", out)


def test_csv_has_every_node_and_branch(cli):
    cli("inspect birdcage:3 a5 c5 --solver exact --csv out.csv")
    rows = {row["name"]: row for row in csv.DictReader(Path("out.csv").read_text().splitlines())}
    assert len(rows) == 8 + 13
    assert rows["a2"]["kind"] == "node"
    assert float(rows["a2"]["volts"]) == 49 / 129
    assert rows["a2"]["exact"] == "(49/129)"
    assert rows["V_c5"]["kind"] == "short"
    assert float(rows["V_c5"]["amps"]) == 136 / 129
    assert float(rows["Vsupply"]["amps"]) == -161 / 129


def test_users_names_stay_text(cli):
    Path("g.csv").write_text(write_edge_list(chain_through(AWKWARD_NAMES).links), encoding="utf-8")
    outcome = cli("inspect graph:g.csv --solver ideal --tables --csv out.csv")
    assert "[bold]" in outcome.out
    assert "\x1b" not in outcome.out
    with Path("out.csv").open(encoding="utf-8", newline="") as file:
        names = [row["name"] for row in csv.DictReader(file)]
    assert "'=1+1" in names
    assert not any(name.startswith(("=", "+", "-", "@")) for name in names)


def test_the_bridge_s_equations(cli):
    system = ha.equations(ha.circuit(ha.game("birdcage:2").start(), ohms="4k7", volts=5))
    assert system.unknowns == ("a2", "c2")
    assert system.matrix == ((3, -1), (-1, 3))
    assert system.right == (5, 5)
    assert "[  3 -1 ] [ v(a2) ]   [ 1 ]" in cli("inspect birdcage:2 --solver ideal --equations").out
    latex = cli("inspect birdcage:2 --solver ideal --latex --set R_b2=2").out
    assert latex.startswith("\\left[\\begin{array}{rr}\n  \\frac{5}{2} & -\\frac{1}{2} \\\\")


@pytest.mark.parametrize("text", ["hex:4 b2 c3", "birdcage:3 a5 b2", FLOATING_ISLAND])
def test_the_voltages_satisfy_the_equations(text):
    reading = ha.read(ha.position(text), "exact", volts=Fraction(5, 2))
    system = ha.equations(reading.circuit)
    volts = [reading.voltages[name.split("=")[0]] for name in system.unknowns]
    assert (
        tuple(sum(entry * value for entry, value in zip(row, volts, strict=True)) for row in system.matrix)
        == system.right
    )


def test_latex_keeps_names_as_text():
    latex = ha.equations(ha.circuit(chain_through([r"\input{x}_$%"]).start())).latex()
    assert r"\textbackslash{}input\{x\}\_\$\%" in latex
