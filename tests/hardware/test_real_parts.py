"""Real parts, against hand sums, their makers' figures, plain ngspice and a solver written here."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import brentq

import hexanalog as ha

from helpers import (
    AWKWARD_NAMES,
    SOLVERS,
    as_json,
    chain_through,
    graph_games,
    hex_games,
    needs_ngspice,
    positions,
)

LINK = ha.game([("alpha", "beta")])
ALL_FLAWS = "--ohms 10k --volts 2.5 --tolerance 5% --seed 3 --switch 120 --contact 2 --pull-ups 1M"


def nodal(deck):
    """Each node's volts, from the resistors and sources of a deck, by modified nodal analysis."""
    rows = [line.split() for line in deck.splitlines() if line[:1] in ("R", "V")]
    nodes = sorted({node for row in rows for node in row[1:3]})
    size = len(nodes) + len(rows)
    matrix = np.zeros((size, size))
    fed = np.zeros(size)
    for branch, (name, tail, head, value) in enumerate(rows, len(nodes)):
        for node, sign in ((nodes.index(tail), 1), (nodes.index(head), -1)):
            matrix[node, branch] += sign
            matrix[branch, node] += sign
        matrix[branch, branch], fed[branch] = (-float(value), 0) if name[0] == "R" else (0, float(value))
    solved = np.linalg.solve(matrix[1:, 1:], fed[1:])
    return {node[2:]: volts for node, volts in zip(nodes[1:], solved, strict=False)}


def printed(deck):
    out = subprocess.run(["ngspice", "-b"], input=deck, capture_output=True, text=True, check=True).stdout
    return {node: float(volts) for node, volts in re.findall(r"^\s+n_(\w+)\s+(\S+)$", out, re.MULTILINE)}


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("position", ["hex:4 b2 c3 a4", "birdcage:3 e1 b2 e5 c3 d2 b4 d4 a3"])
def test_a_switch_of_so_many_ohms_replaces_each_short_and_nothing_else(cli, position, solver):
    plain = cli(f"netlist {position} --ohms 1k").out
    loop = plain.partition("loop of shorts")[2].partition("\n\n")[0].replace("* V_", "V_")
    expected = nodal(re.sub(r"(?m)^V(_\S+ \S+ \S+) 0$", r"Rs\1 120", plain + loop))
    found = as_json(cli(f"inspect {position} --ohms 1k --switch 120 --solver {solver} --json"))["voltages"]
    assert {node: found[node] for node in expected} == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_deck_is_the_circuit_that_inspect_solves(cli, solver):
    expected = nodal(cli(f"netlist hex:4 b2 c3 {ALL_FLAWS}").out)
    found = as_json(cli(f"inspect hex:4 b2 c3 {ALL_FLAWS} --solver {solver} --json"))["voltages"]
    assert {node: found[node] for node in expected} == pytest.approx(expected, abs=1e-12)


@needs_ngspice
@pytest.mark.parametrize(
    "line", ["birdcage:3 a5 c5 --bulbs --volts 6", "hex:3 b2 a1 --switch 4066 --ohms 1k"]
)
def test_a_deck_with_non_linear_parts_runs_alone_and_opens_again(cli, line):
    deck = cli(f"netlist {line}").out
    report = as_json(cli(f"inspect {line} --json"))
    expected = printed(deck)
    assert {node: report["voltages"][node] for node in expected} == pytest.approx(expected, rel=1e-5)
    Path("deck.cir").write_text(deck)
    again = cli(f"inspect {line.partition(' --')[0]} --deck deck.cir --json")
    assert as_json(again)["move"] == report["move"]
    assert again.err == ""


def test_resistors_fill_their_tolerance_and_a_seed_is_one_build():
    def ohms(seed, *moves, **more):
        board = ha.real_machine(game, ohms=1, tolerance="5%", seed=seed, **more)
        return dict(re.findall(r"(?m)^(R_\S+) \S+ \S+ (\S+)$", board.to_spice(game.start().play(*moves))))

    game = ha.game("hex:7")
    values = sorted(map(float, ohms(1).values()))
    assert 0.95 <= values[0] < 0.955 < 1.045 < values[-1] <= 1.05
    assert ohms(1) == ohms(1, "d4", pull_ups="1M", switch=5) != ohms(2)


def test_a_meter_loads_one_node_at_a_time():
    game = ha.game([("alpha", "a"), ("a", "b"), ("b", "beta")])
    board = ha.real_machine(game, ohms=3, volts=3, meter=18, solver="ideal")
    # Each node sees 2 Ω, so the meter shows 18/20 of it.
    assert dict(board.read(game.start()).voltages) == pytest.approx(
        {"alpha": 3, "a": 1.8, "b": 0.9, "beta": 0}
    )
    assert nodal(board.to_spice(game.start()))["a"] == pytest.approx(1.8)


def test_a_voltmeter_reads_the_greatest_drop_and_not_the_greatest_current():
    game = ha.game([("alpha", "a"), ("a", "beta")])
    reading = ha.real_machine(game, tolerance="20%", meter="1000M", solver="exact").read(game.start())
    assert reading.candidates == (game.sites[bool(reading.voltages["a"] > 2.5)],)
    assert ha.real_machine(game, tolerance="20%", solver="exact").read(game.start()).candidates == game.sites


@needs_ngspice
@pytest.mark.parametrize(
    "flaws", ["--tolerance 20%", "--switch 4066 --ohms 100 --volts 5", "--bulbs --volts 9"]
)
@pytest.mark.parametrize("position", ["birdcage:3 a5 c5", "hex:3 b2 a1"])
def test_inspect_its_deck_and_its_lamps_agree(cli, position, flaws):
    cli(f"netlist {position} {flaws} --lamps -o real.cir")
    lines = (f"{flaws}", f"{flaws} --lamps", "--deck real.cir --lamps")
    outcomes = [cli(f"inspect {position} {line} --json") for line in lines]
    first, *others = map(as_json, outcomes)
    for other in others:
        assert other["signals"] == pytest.approx(first["signals"], abs=1e-5)
        assert other["move"] in first["candidates"]
    assert not outcomes[-1].err


@needs_ngspice
def test_a_meter_on_non_linear_parts_shows_what_its_deck_does():
    game = ha.game([("alpha", "a"), ("a", "beta")])
    board = ha.real_machine(game, ohms=1, volts=6, bulbs=True, meter=20)
    expected = printed(board.to_spice(game.start()))["a"]
    assert board.read(game.start()).voltages["a"] == pytest.approx(expected, rel=1e-5)


def test_a_meter_s_signals_do_not_depend_on_the_solver():
    position = ha.position("birdcage:2")
    exact, ideal = (
        ha.real_machine(position.game, meter=5, pull_ups=0.0, switch="0.0", solver=solver)
        .read(position)
        .signals
        for solver in ("exact", "ideal")
    )
    assert dict(exact) == pytest.approx(dict(ideal))


@needs_ngspice
def test_the_bulb_meets_its_rating_and_the_tungsten_laws():
    def amps(volts):
        board = ha.real_machine(LINK, ohms=1e-4, volts=volts, bulbs=True)
        return board.read(LINK.start()).supply_current

    assert amps(6.3) == pytest.approx(0.15, rel=1e-4)
    assert amps(3.15) == pytest.approx(0.15 * 0.5**0.55, rel=1e-4)
    assert 1e-4 / amps(1e-4) == pytest.approx(42 / 15, rel=1e-3)
    with pytest.warns(ha.Notice, match="burn out"):
        amps(9)


@needs_ngspice
def test_bulbs_in_series_with_resistors_agree_with_a_root_finder():
    def drop(amps, ohms):
        return amps * ohms + 6.3 * (amps / 0.15) ** (1 / 0.55)

    game = ha.game([("alpha", "a", 10), ("a", "beta", 47)])
    amps = brentq(lambda amps: drop(amps, 10) + drop(amps, 47) - 12, 0, 1)
    reading = ha.real_machine(game, volts=12, bulbs=True).read(game.start())
    assert reading.voltages["a"] == pytest.approx(drop(amps, 47), rel=1e-5)
    assert len(reading.candidates) == 2


@needs_ngspice
@pytest.mark.parametrize(
    ("supply", "figures"), [(5, (115, 350, 120)), (10, (50, 80, 65)), (15, (40, 60, 50))]
)
def test_the_4066_meets_its_datasheet(cli, supply, figures):
    model = re.search(
        r"(?s)\.subckt cmos.*?\.ends", cli(f"netlist birdcage:1 --switch 4066 --volts {supply}").out
    )[0]
    for height, ohms in zip((0, 0.5, 1), figures, strict=True):
        test = f"Vb n_b 0 {height * supply}\nIa n_b n_a 1u\nX1 n_a n_b cmos\nEdrop n_drop 0 n_a n_b 1e6"
        assert printed(f"* test\n{model}\n{test}\n.op\n.end\n")["drop"] == pytest.approx(ohms, rel=2e-3)


@needs_ngspice
def test_compare_says_that_the_4066_is_typical_and_what_its_datasheet_allows(cli):
    said = " ".join(cli("compare birdcage:2 a1 b2 --ohms 10k --volts 5 --switch 4066").out.split())
    assert "model is a typical chip" in said
    assert "datasheet allows seven times as much resistance: 2.5 kΩ" in said


@pytest.mark.parametrize(
    ("switch", "ohms", "link"), [("wire", 0.0053, 1), ("Toggle", 0.02, 1.02), ("4066R", 4066, 1)]
)
def test_a_named_switch_has_its_maker_s_resistance(cli, switch, ohms, link):
    values = dict(
        re.findall(
            r"(?m)^(R\S+) \S+ \S+ (\S+)$", cli(f"netlist birdcage:2 a1 b2 --ohms 1 --switch {switch}").out
        )
    )
    assert float(values["Rswitch_b2"]) == ohms
    assert float(values["R_c3"]) == link


@needs_ngspice
@settings(max_examples=25)
@pytest.mark.filterwarnings("ignore:A bulb")
@given(positions(hex_games(3) | graph_games((None, 10))), st.sampled_from([None, "4066", 0.5]), st.booleans())
def test_no_node_of_any_real_circuit_leaves_the_rails(position, switch, bulbs):
    board = ha.real_machine(position.game, volts=5, tolerance="5%", switch=switch, bulbs=bulbs, meter="1M")
    reading = board.read(position)
    assert all(abs(volts or 0) <= 5 + 1e-9 for volts in reading.voltages.values())
    assert reading.move in (position.legal_moves or [None])


@needs_ngspice
def test_any_name_stays_text_beside_real_parts():
    game = chain_through(AWKWARD_NAMES)
    reading = ha.real_machine(game, ohms="1k", switch="4066", bulbs=True, pull_ups="1G").read(game.start())
    assert 1 > reading.voltages[AWKWARD_NAMES[0]] > reading.voltages[AWKWARD_NAMES[-1]] > 0


@needs_ngspice
def test_compare_gives_each_flaw_s_error_greatest_first(cli):
    def error(flags):
        real = as_json(cli(f"inspect hex:4 b2 c3 --ohms 10k --volts 2.5 {flags} --json"))["voltages"]
        return max(abs(real[node] - volts) for node, volts in ideal.items())

    ideal = ha.read(ha.position("hex:4 b2 c3"), "exact", volts=2.5).voltages
    real = json.loads(cli(f"compare hex:4 b2 c3 {ALL_FLAWS} --json --plot errors.svg").out)["real"]
    flags = ("--tolerance 5% --seed 3", "--switch 120", "--contact 2 --seed 3", "--pull-ups 1M")
    expected = sorted(((error(each), each.split()[0][2:]) for each in flags), reverse=True)
    assert [(each["max_voltage_error"], each["cause"]) for each in real["causes"]] == [
        (pytest.approx(size), name) for size, name in expected
    ]
    assert real["max_voltage_error"] == pytest.approx(error(ALL_FLAWS))
    assert "pull-ups" in Path("errors.svg").read_text()
    assert "real" not in as_json(cli("compare hex:4 b2 c3 --json"))


@needs_ngspice
def test_compare_counts_the_moves_kept_and_exits_with_1_if_any_is_lost(cli):
    game = ha.game("birdcage:3")
    board = ha.real_machine(game, ohms=1, switch=1)
    sample = [p for p in ha.random_positions(game.start(), 30) if not p.winner]
    lost = [list(p.moves) for p in sample if board.read(p).move not in ha.read(p, "exact").candidates]
    outcome = cli("compare birdcage:3 --random 30 --ohms 1 --switch 1 --json")
    real = json.loads(outcome.out)["real"]
    assert outcome.status == 1
    assert real["keeps_move"] is False
    assert real["lost"] == lost
    assert real["share_kept"] == pytest.approx(1 - len(lost) / len(sample))
    assert "LOST" in cli("compare birdcage:3 --ohms 1 --switch 1", *lost[0]).out


@needs_ngspice
def test_compare_takes_a_kit_a_deck_or_readings(cli):
    def real(line):
        return json.loads(cli(f"compare {line} --json").out)["real"]

    cli("build birdcage:2 --out kit")
    assert (
        real("--kit kit")["max_voltage_error"]
        == 0
        < real("--kit kit --tolerance 5%")["max_voltage_error"]
        < 0.2
    )
    Path("kit.csv").write_text("node;mV\nalpha;2500\na2;1300\nc2;1250\n")
    found = real("--kit kit --readings kit.csv")
    assert found["move"] == "a1"
    assert found["max_voltage_error"] == pytest.approx(0.05)
    assert real("--kit kit --deck kit/machine.cir")["max_voltage_error"] < 1e-9

    cli("netlist birdcage:2 --set R_c3=3 -o edited.cir")
    found = real("birdcage:2 --deck edited.cir")
    assert found["move"] == "a3"
    assert found["max_voltage_error"] == pytest.approx(1 / 6)
    assert "Give the deck's --volts" in cli("compare birdcage:2 --deck edited.cir --volts 5").err

    volts = ha.read(ha.position("hex:3 b2"), "exact").voltages
    Path("hex.csv").write_text(
        "".join(f"{n},{float(volts[n]):.2f}\n" for n in ha.position("hex:3 b2").legal_moves)
    )
    found = real("hex:3 b2 --readings hex.csv")
    assert found["keeps_move"] is True
    assert 0 < found["max_voltage_error"] <= 0.005


@needs_ngspice
def test_a_sweep_finds_where_the_move_changes(cli):
    # Each link carries the supply over its own resistance.
    game = ha.game([("alpha", "beta", 47), ("alpha", "beta", 100)])
    swept = ha.sweep(game.start(), ha.real_machine(game), f"R_{game.sites[0]}", 1, "1k")
    assert swept.changes == ((pytest.approx(100, rel=1e-6), *game.sites),)
    for vary, more in (("switch", ""), ("volts", "--bulbs"), ("pull-ups", ""), ("r_C3", "--tolerance 5%")):
        steps = as_json(
            cli(f"sweep birdcage:3 a5 c5 --vary {vary} {more} --steps 3 --json --plot {vary}.svg")
        )["steps"]
        flag = "--set R_c3=" if vary == "r_C3" else f"--{vary} "
        expected = as_json(cli(f"inspect birdcage:3 a5 c5 {more} {flag}{steps[2]['value']} --json"))
        assert steps[2]["signals"] == pytest.approx(expected["signals"])


@needs_ngspice
def test_the_brightest_bulb_is_drawn_brightest(cli):
    cli("inspect birdcage:3 a5 c5 --bulbs --volts 6 --plot bulbs.svg")
    shares = dict(re.findall(r">(\w\d) (\d+)%<", Path("bulbs.svg").read_text()))
    signals = as_json(cli("inspect birdcage:3 a5 c5 --bulbs --volts 6 --json"))["signals"]
    assert shares == {
        site: f"{100 * (amps / signals['c3']) ** (3.5 / 0.55):.0f}" for site, amps in signals.items()
    }


@needs_ngspice
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("inspect birdcage:2 --bulbs --solver ideal", "ideal solver can't take a bulb"),
        ("inspect hex:2 --switch 4066 --solver exact", "exact solver can't take a CMOS switch"),
        ("compare hex:2 --bulbs --solver ideal,exact", "can't take a bulb"),
        ("inspect hex:2 --bulbs --equations", "linear"),
        ("netlist hex:2 --bulbs --dialect gnucap", "ngspice alone"),
        ("netlist hex:2 a1 --switch 4066 --volts 9", "at most 15 V"),
        ("inspect hex:2 --switch relay", "wire, toggle or 4066"),
        ("inspect hex:2 --switch 74HC4066", "wire, toggle or 4066"),
        ("inspect hex:2 --switch -3", "greater than zero"),
        ("inspect hex:2 --tolerance 200%", "--tolerance"),
        ("inspect hex:2 --deck x.cir --bulbs", "from the file"),
        ("compare hex:2 --deck x.cir --random 5", "one position"),
        ("compare hex:2 --readings x.csv --meter 1M", "can't go with meter"),
        ("compare tank --bulbs", "tank game"),
        ("sweep hex:2 --vary colour", "resistor's name"),
        ("sweep hex:2 --vary R_a1_z9", "no resistor"),
        ("sweep hex:2 --vary volts --from 2 --to 2", "no range"),
        ("sweep hex:1 a1 --vary volts", "over"),
    ],
)
def test_what_can_t_be_done_is_refused(cli, line, cause):
    outcome = cli(line)
    assert outcome.status == 2, outcome.err
    assert cause in outcome.err, outcome.err
