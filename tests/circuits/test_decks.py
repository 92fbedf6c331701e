"""The decks that we write."""

import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hexanalog as ha

from helpers import (
    AWKWARD_NAMES,
    CUT_HAS_WON,
    FLOATING_ISLAND,
    LOOP_OF_SHORTS,
    as_json,
    chain_through,
    needs_ngspice,
    printed_voltages,
)

CASES = [
    "hex:7 d4 c5",
    "hex:1",
    "hex:4x3 b2 c1 --ohms 1M --volts 300",
    "birdcage:4 a1 b4 --ohms 0.01",
    LOOP_OF_SHORTS,
    FLOATING_ISLAND,
    CUT_HAS_WON,
]


def expected_voltages(cli, case):
    voltages = as_json(cli(f"inspect {case} --solver exact --json"))["voltages"]
    return {
        f"n_{node}": volts
        for node, volts in voltages.items()
        if volts is not None and node not in ("beta", "ground")
    }


@needs_ngspice
@pytest.mark.parametrize("case", CASES)
def test_a_deck_runs_unedited_in_ngspice(cli, tmp_path, case):
    assert cli(f"netlist {case} -o deck.cir").status == 0
    assert printed_voltages(tmp_path / "deck.cir") == pytest.approx(
        expected_voltages(cli, case), rel=1e-5, abs=1e-12
    )


@pytest.mark.needs("gnucap")
@pytest.mark.parametrize("case", CASES)
def test_gnucap_gives_the_same_voltages(cli, case):
    cli(f"netlist {case} --dialect gnucap -o deck.cir")
    printed = subprocess.run(["gnucap", "-b", "deck.cir"], capture_output=True, text=True, check=True).stdout
    assert "?" not in printed
    names, values = (line.split()[1:] for line in printed.strip().splitlines()[-2:])
    powers = {"K": "e3", "u": "e-6", "n": "e-9", "p": "e-12", "f": "e-15"}
    found = {
        name[2:-1]: float(re.sub(r"[Kunpf]$", lambda m: powers[m[0]], text))
        for name, text in zip(names, values, strict=True)
    }
    expected = expected_voltages(cli, case)
    assert found == pytest.approx(expected, abs=1e-6 * max(expected.values()))


def test_a_deck_is_plain_and_meant_to_be_edited(cli):
    lines = cli("netlist birdcage:3 a5 c5 --ohms 1M --set R_c3=4k7").out.splitlines()
    assert lines[0].startswith("*")
    assert {"* Position: birdcage:3 a5 c5", "* R_a5 n_alpha n_a4 1000000", "V_c5 n_alpha n_c4 0"} <= set(
        lines
    )
    assert {"R_c3 n_c4 n_c2 4700", "R_a1 n_a2 0 1000000"} <= set(lines)
    assert [line for line in lines if line.startswith(".")] == [".op", ".end"]
    assert {"R_a1_b1 n_a1 n_b1 1", "R_a1_top n_a1 n_minus 1", "R_a1_left n_a1 n_plus 1"} <= set(
        cli("netlist hex:2").out.splitlines()
    )


@needs_ngspice
def test_no_name_changes_a_deck_s_meaning(tmp_path):
    start = chain_through(AWKWARD_NAMES).start()
    expected = {name: 1 - (index + 1) / (len(AWKWARD_NAMES) + 1) for index, name in enumerate(AWKWARD_NAMES)}
    deck = tmp_path / "deck.cir"
    deck.write_text(ha.circuit(start).to_spice(), encoding="ascii")
    assert sorted(printed_voltages(deck).values()) == pytest.approx(sorted([1, *expected.values()]), rel=1e-5)
    assert [line for line in deck.read_text().splitlines() if line.startswith(".")] == [".op", ".end"]
    assert '*   n_A_2 = "A"' in deck.read_text()
    assert list(tmp_path.iterdir()) == [deck]
    for reading in (ha.read(start, "ngspice"), ha.read_deck(start, deck)):
        assert {name: reading.voltages[name] for name in expected} == pytest.approx(expected)
        assert reading.candidates == start.game.sites


@needs_ngspice
@given(
    st.lists(
        st.text(min_size=1, max_size=6) | st.sampled_from(AWKWARD_NAMES), min_size=2, max_size=5, unique=True
    )
)
def test_any_text_can_name_a_node_or_a_link(names):
    links = [
        ("alpha", "mid", 1, "in"),
        ("mid", "beta", 1, "out"),
        *((f"{name}.", "mid", 1, f"{name}.") for name in names),
    ]
    reading = ha.read(ha.game(links).start().play(f"{names[0]}.", f"{names[1]}."), "ngspice")
    assert reading.voltages[f"{names[0]}."] is None
    assert [reading.voltages[f"{name}."] for name in names[1:]] == pytest.approx([0.5] * (len(names) - 1))
    assert all(
        re.fullmatch(r"|\* [ -~]*[^\\]|[RV]\w+ \w+ \w+ [01]|\.op|\.end", line)
        for line in reading.circuit.to_spice().splitlines()
    )
