"""The catalogue's entries, and its models in ngspice."""

import re

import pytest

from hexanalog.circuits.catalogue.part_type import Rails, pins
from hexanalog.circuits.catalogue.registry import PART_TYPES

from helpers import needs_ngspice, printed_voltages


def test_the_table_has_every_type_of_a_kit():
    kinds = {"resistor", "wire", "supply", "usb", "toggle", "two-pole-toggle"}
    assert kinds | {"nano", "74hc4051", "74hc595", "led", "capacitor"} <= set(PART_TYPES)


@pytest.mark.parametrize("part_type", PART_TYPES.values(), ids=PART_TYPES)
def test_an_entry_is_whole(part_type):
    assert part_type.source
    assert len(set(part_type.pin_names)) == len(part_type.pins)
    assert sorted(part_type.pad_numbers) == list(range(1, len(part_type.pins) + 1))
    for name in (part_type.symbol, part_type.footprint):
        assert re.fullmatch(r"([\w.]+:[\w.-]+)?", name)
    for pole in part_type.poles:
        assert {pole.common, *pole.throws} <= set(part_type.pin_names)


def test_a_role_for_a_pin_that_is_not_there_is_refused():
    with pytest.raises(ValueError, match="role for B"):
        pins("A Y", input="A B")


@pytest.mark.parametrize(("name", "ohms"), [("wire", 0.0053), ("toggle", 0.02), ("two-pole-toggle", 0.02)])
def test_a_closed_switch_s_resistance(name, ohms):
    assert PART_TYPES[name].model.ohms == ohms


def solved(tmp_path, part_type, *lines):
    deck = tmp_path / "part.cir"
    deck.write_text("\n".join(["* test", *lines, *part_type.model.lines(Rails(0, 5)), ".op", ".end", ""]))
    return printed_voltages(deck)


@needs_ngspice
@pytest.mark.parametrize(("amps", "volts"), [(1e-5, 1.63), (1e-4, 1.73)])
def test_the_led_s_model_has_its_stated_figures(tmp_path, amps, volts):
    found = solved(tmp_path, PART_TYPES["led"], f"I1 0 n_a {amps}", "D1 n_a 0 red_led")
    assert found["n_a"] == pytest.approx(volts, abs=0.005)


@needs_ngspice
@pytest.mark.parametrize(("throw", "closed"), [(0, []), (1, [1, 4]), (3, [3, 6])])
@pytest.mark.parametrize("name", ["toggle", "two-pole-toggle"])
def test_a_toggle_s_model_closes_the_contacts_of_its_maker_s_table(tmp_path, name, throw, closed):
    """Each throw has a load equal to a closed contact, and so half the volt on the common pins."""
    toggle = PART_TYPES[name]
    throws = [pin for pin in (1, 3, 4, 6) if pin <= len(toggle.pins)]
    nets = " ".join(f"n_{pin}" if pin in throws else "n_in" for pin in toggle.pad_numbers)
    loads = [f"Rload{pin} n_{pin} 0 0.02" for pin in throws]
    found = solved(tmp_path, toggle, "V1 n_in 0 1", f"X1 {nets} {toggle.model.name} throw={throw}", *loads)
    expected = [0.5 if pin in closed else 0 for pin in throws]
    assert [found[f"n_{pin}"] for pin in throws] == pytest.approx(expected, abs=1e-6)
