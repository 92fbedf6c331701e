"""The symbols of a schematic, and which resistors need their value beside them."""

from collections import Counter

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.basics.quantities import si
from hexanalog.circuits.circuit import Circuit
from hexanalog.views.colours import FAINT, INK, PAPER
from hexanalog.views.pictures.annotation import (
    Key,
    fitted,
)
from hexanalog.views.pictures.scene import Circle, Label, Line, Polygon, Shape, rectangle


def _commonest_ohms(circuit: Circuit, branches: Ints) -> float:
    return next((ohms for ohms, _ in Counter(circuit.value[branches].tolist()).most_common(1)), 1.0)


def odd_resistors(circuit: Circuit, branches: Ints) -> dict[str, str]:
    """Those of these resistors that differ from the legend's, and their values."""
    is_usual = np.isclose(circuit.value[branches], _commonest_ohms(circuit, branches), rtol=1e-9, atol=0)
    odd = branches[~is_usual].tolist()
    return {circuit.wiring.names[branch]: si(circuit.value[branch], "Ω") for branch in odd}


def resistor_key(circuit: Circuit, branches: Ints, where: str = "") -> Key:
    words = si(_commonest_ohms(circuit, branches), "Ω") + where
    words += " unless marked" if odd_resistors(circuit, branches) else ""
    return lambda at: resistor(at - 14, at + 14, 22), words


def zigzag(at: complex, way: complex, length: float) -> list[complex]:
    peaks = [complex((turn + 0.5) / 6 - 0.5, 0.14 * (-1) ** turn) for turn in range(6)]
    return [at + way * length * point for point in (-0.5, *peaks, 0.5)]


def resistor(start: complex, end: complex, length: float) -> list[Shape]:
    way = (end - start) / abs(end - start)
    return [Line([start, *zigzag((start + end) / 2, way, length), end], INK, 1.3)]


def open_switch(at: complex, way: complex, length: float) -> list[Shape]:
    hinge, contact = at - way * length / 2, at + way * length / 2
    lift = 0.4j if way.real < way.imag else -0.4j
    ends = (Circle(end, 2.8, PAPER, INK, 1.2) for end in (hinge, contact))
    return [Line([hinge, hinge + way * length * (0.9 + lift)]), *ends]


def source(plus: complex, minus: complex, value: str) -> list[Shape]:
    """An upright source, with its plus end above."""
    at = (plus + minus) / 2
    labels = Label(at - 8j, "+", 13), Label(at + 8j, "−", 13), Label(at + 25, value, 14, anchor="start")
    return [Line([plus, minus]), Circle(at, 18, PAPER, INK, 1.5), *labels]


def ground_symbol(at: complex) -> list[Shape]:
    return [Line([at - half + drop, at + half + drop]) for half, drop in ((12, 0j), (7.5, 5j), (3, 10j))]


def rail_tag(at: complex, sign: str, radius: float) -> list[Shape]:
    square = Polygon(rectangle(at, 2 * radius, 2 * radius), PAPER, INK, 1.5)
    return [square, Label(at, sign, radius * 1.6, bold=True)]


def plate(at: complex, text: str) -> list[Shape]:
    label = fitted(at, text, 60, 11)
    return [Polygon(rectangle(at, label.extent + 4, 15), PAPER, FAINT, 0.5), label]
