"""The selector as a circuit, run in the real ngspice."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings

import hexanalog as ha
from hexanalog.solvers.ngspice import program

from helpers import (
    AWKWARD_NAMES,
    FLOATING_ISLAND,
    LOOP_OF_SHORTS,
    as_json,
    graph_games,
    hex_games,
    lit_by_plain_ngspice,
    needs_ngspice,
    positions,
)

pytestmark = needs_ngspice


def lit_in(deck):
    Path("lamps.cir").write_text(deck)
    return lit_by_plain_ngspice("lamps.cir")


@settings(max_examples=40)
@given(positions(hex_games(4) | graph_games((None, 0.5, 7)), unfinished=True))
def test_the_lamp_is_at_the_exact_machine_s_level_and_no_other_ever_lights(position):
    if not position.winner:
        reading = ha.real_machine(position.game).read_lamps(position)
        exact = ha.read(position, "exact")
        assert abs(exact.signals[reading.move] - exact.level) < 1e-4
        assert [site for site, volts in reading.trace.lamps.items() if volts.max() > 2.5] == [reading.move]


@pytest.mark.parametrize(
    "line",
    [
        "hex:7",  # 13 cells tie at 0 V, and only d4 is on every path
        "hex:7 d4 --ohms 1M --volts 100",
        "hex:5 c3 b4 --volts 10mV",
        "birdcage:4",  # 16 links tie
        "birdcage:3 a5 c5 --set R_c3=5",
        "birdcage:3 a5 c5 --bulbs --volts 6",
        "hex:4 b2 c3 --switch 4066 --ohms 1k --tolerance 5% --pull-ups 100k",
        LOOP_OF_SHORTS,
        FLOATING_ISLAND,
    ],
)
def test_the_deck_alone_and_inspect_light_the_machine_s_move(cli, line):
    move = as_json(cli(f"inspect {line} --json"))["move"]
    assert lit_in(cli(f"netlist {line} --lamps").out) == [move]
    assert as_json(cli(f"inspect {line} --lamps --json"))["candidates"] == [move]


@pytest.mark.parametrize(
    ("position", "part", "ohms"), [("birdcage:3 a5 c5", "R_c3", 4), ("hex:4 b2", "R_b3_a4", 20)]
)
def test_the_lamp_follows_an_edited_resistor(cli, position, part, ohms):
    before, after = (
        ha.read(ha.position(position), "exact", parts=parts).move for parts in ({}, {part: ohms})
    )
    deck = re.sub(rf"(?m)^({part} .*) 1$", rf"\1 {ohms}", cli(f"netlist {position} --lamps").out)
    assert lit_in(deck) == [after] != [before]
    assert as_json(cli(f"inspect {position} --deck lamps.cir --lamps --json"))["lamps"]["lit"] == after


def test_the_selector_s_lines_don_t_depend_on_the_answer(cli):
    one, other = (cli(f"netlist hex:4 b2 --lamps --set R_b3_b4={ohms}").out for ohms in (1.5, 0.05))
    assert one.partition("* The selector")[2] == other.partition("* The selector")[2] != ""


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (r"\.tran .*", ".tran 1m 0.05", "No lamp is lit"),
        (r"\.tran", "Vstuck lamp_a1 0 5\n.tran", "2 lamps are lit"),
        (r"\.tran .*", "Vstuck lamp_c5 0 5\n.tran 1m 0.05", "that site is taken"),
        (r"(?s)param gain=\S+(.*)\.tran .*?\n", r"param gain=1e-3\1.tran 0.3 30 0 0.3\n", "too coarse"),
        (r"V = 1.05 \*", "V = 0.05 *", "starts too late"),
    ],
)
def test_a_run_that_can_t_be_trusted_gives_no_move(cli, old, new, cause):
    deck = re.sub(old, new, cli("netlist birdcage:3 a5 c5 --lamps").out)
    Path("lamps.cir").write_text(
        deck.replace("Csweep sweep 0 1u", "Csweep sweep 0 0.1u" if "coarse" in cause else "Csweep sweep 0 1u")
    )
    outcome = cli("inspect birdcage:3 a5 c5 --deck lamps.cir --lamps")
    assert outcome.status == 3, outcome.err
    assert outcome.out == "", outcome.err
    assert cause in outcome.err, outcome.err


def test_a_coarse_tran_line_alone_changes_nothing(cli):
    deck = cli("netlist hex:5 c3 b4 --lamps").out.replace(".tran 10m 1.2", ".tran 0.1 1.2 0 0.1")
    assert lit_in(deck) == [ha.read(ha.position("hex:5 c3 b4"), "exact").move]


def test_offsets_break_a_tie_each_their_own_way():
    game = ha.game("birdcage:2")
    lit = {ha.real_machine(game, offset="5mV", seed=seed).read_lamps(game.start()).move for seed in range(12)}
    assert lit == {"a1", "c1", "a3", "c3"}


def test_a_kit_and_other_machines_have_lamps(cli):
    cli("build hex:3 --out kit")
    assert (
        as_json(cli("inspect --kit kit b2 a1 --lamps --json"))["move"]
        == ha.read(ha.position("hex:3 b2 a1")).move
    )
    position = ha.position("hex:3 b2 a1")
    for selector in ("least", "greatest"):
        machine = ha.machine(position.game).with_selector(selector)
        lit = ha.real_machine(position.game, machine=machine).read_lamps(position).move
        assert lit == ha.read(position, "exact", machine=machine).move


def test_any_name_of_a_link_gets_a_lamp():
    links = [
        ("alpha", "beta", 2 + (index != 5), name)
        for index, name in enumerate(AWKWARD_NAMES[:16])
        if " " not in name
    ]
    game = ha.game(links)
    assert ha.real_machine(game).read_lamps(game.start()).move == AWKWARD_NAMES[5]


def test_the_plot_and_the_schematic_show_the_lamp(cli):
    assert "e5 lights at" in cli("inspect hex:7 d4 c5 --lamps --plot time.svg").out
    cli("inspect birdcage:3 a5 c5 --lamps --schematic --plot parts.svg")
    assert "The selector lights e5" in Path("time.svg").read_text()
    assert "lamp of c3" in Path("parts.svg").read_text()


def test_a_run_past_the_time_limit_is_an_error(cli, monkeypatch):
    monkeypatch.setattr(program, "TIMEOUT_SECONDS", 0.001)
    outcome = cli("inspect hex:7 --lamps")
    assert outcome.status == 3
    assert "did not finish" in outcome.err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("inspect hex:3 --lamps --solver ideal", "Only ngspice"),
        ("inspect torus:4 --lamps", "weakest-link"),
        ("netlist hex:15 --lamps", "limit is 200"),
        ("netlist hex:1 a1 --lamps", "over"),
        ("inspect hex:3 --offset 5mV", "needs --lamps"),
    ],
)
def test_what_has_no_lamps_is_refused(cli, line, cause):
    outcome = cli(line)
    assert outcome.status == 2, outcome.err
    assert cause in outcome.err, outcome.err


def test_the_plot_of_the_lamps_is_the_same_each_time():
    reading = ha.real_machine(ha.game("hex:5")).read_lamps(ha.position("hex:5 c3"))
    assert len({reading._repr_svg_() for _ in range(6)}) == 1
