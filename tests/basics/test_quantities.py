from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hexanalog as ha
from hexanalog.basics.quantities import fraction_text, parse_ohms, parse_volts, si


@pytest.mark.parametrize(
    ("ohms", "texts"),
    [
        (
            4700,
            ["4k7", "4K7", "4.7k", "4,7k", "4.7 kΩ", "4.7 k\u2126", "4700 Ohms", "4.7e3", "4700R", " 4700 "],
        ),
        (1e6, ["1M", "1Meg", "1MEG", "1meg", "1 MΩ", "1M0"]),
        (0.47, ["R47", "0R47", "470m", ".47", "0,47", "0,470"]),
    ],
)
def test_resistances_read_as_printed_on_parts(ohms, texts):
    assert [parse_ohms(text) for text in texts] == [ohms] * len(texts)


def test_voltages():
    assert [parse_volts(text) for text in ("3.3", "3V3", "3,3 V", "3300mV")] == [3.3] * 4


@pytest.mark.parametrize(
    "value",
    [
        "0",
        "-1",
        "nan",
        "inf",
        "",
        "k",
        "4k7k",
        "1e999",
        "1e-99",
        "1,000",
        "5V",
        0,
        float("nan"),
        None,
        True,
        10**400,
    ],
)
def test_bad_resistances_are_refused(value):
    with pytest.raises(ha.InputError, match="--ohms"):
        parse_ohms(value, "--ohms")


@given(st.floats(1e-6, 1e12))
def test_what_we_print_reads_back(ohms):
    assert parse_ohms(repr(ohms)) == ohms
    assert parse_ohms(si(ohms, "Ω")) == pytest.approx(ohms, rel=1e-3)


def test_a_fraction_of_any_length_prints():
    assert fraction_text(Fraction(-1, 10**5000)) == "-1/1" + "0" * 5000
