"""The symbols of a schematic, and which resistors need their value beside them."""

from collections import Counter

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.basics.quantities import si
from hexanalog.circuits.catalogue.part_type import Conduction, PartType
from hexanalog.circuits.circuit import Circuit
from hexanalog.views.colours import FAINT, INK, PAPER
from hexanalog.views.pictures.annotation import fitted
from hexanalog.views.pictures.legend import Key
from hexanalog.views.pictures.scene import Circle, Label, Line, Polygon, Shape, direction, rectangle

# The corners of a resistor's symbol, for one that runs from -0.5 to 0.5.
_PEAKS = [complex((peak + 0.5) / 6 - 0.5, 0.14 * (-1) ** peak) for peak in range(6)]
_ZIGZAG = (-0.5, *_PEAKS, 0.5)


def _commonest_ohms(circuit: Circuit, branches: Ints) -> float:
    if not len(branches):
        return 1.0
    [(ohms, _)] = Counter(circuit.value[branches].tolist()).most_common(1)
    return float(ohms)


def odd_resistors(circuit: Circuit, branches: Ints) -> dict[str, str]:
    """Those of these resistors that differ from the legend's, and their values."""
    is_usual = np.isclose(circuit.value[branches], _commonest_ohms(circuit, branches), rtol=1e-9, atol=0)
    odd = branches[~is_usual].tolist()
    return {circuit.wiring.names[branch]: si(circuit.value[branch], "Ω") for branch in odd}


def resistor_key(circuit: Circuit, branches: Ints, where: str = "") -> Key:
    words = si(_commonest_ohms(circuit, branches), "Ω") + where
    if odd_resistors(circuit, branches):
        words += " unless marked"
    return Key(lambda at: resistor(at - 14, at + 14, 22), words)


def zigzag(centre: complex, way: complex, length: float) -> list[complex]:
    return [centre + way * length * corner for corner in _ZIGZAG]


def resistor(start: complex, end: complex, length: float) -> list[Shape]:
    """A zigzag of this length, with its leads."""
    body = zigzag((start + end) / 2, direction(start, end), length)
    return [Line([start, *body, end], INK, 1.3)]


def open_switch(centre: complex, way: complex, length: float) -> list[Shape]:
    hinge = centre - way * length / 2
    contact = centre + way * length / 2
    lift = 0.4j if way.real < way.imag else -0.4j
    return [
        Line([hinge, hinge + way * length * (0.9 + lift)]),
        Circle(hinge, 2.8, PAPER, INK, 1.2),
        Circle(contact, 2.8, PAPER, INK, 1.2),
    ]


def source(plus: complex, minus: complex, value: str) -> list[Shape]:
    """An upright source, with its plus end above."""
    centre = (plus + minus) / 2
    return [
        Line([plus, minus]),
        Circle(centre, 18, PAPER, INK, 1.5),
        Label(centre - 8j, "+", 13),
        Label(centre + 8j, "−", 13),
        Label(centre + 25, value, 14, anchor="start"),
    ]


def junction(at: complex) -> Circle:
    """The dot where wires join."""
    return Circle(at, 3.5, INK)


def ground_symbol(top: complex) -> list[Shape]:
    return [
        Line([top - 12, top + 12]),
        Line([top - 7.5 + 5j, top + 7.5 + 5j]),
        Line([top - 3 + 10j, top + 3 + 10j]),
    ]


def rail_tag(at: complex, sign: str, radius: float) -> list[Shape]:
    """A square with a sign in it, which stands for a wire to that rail."""
    square = Polygon(rectangle(at, 2 * radius, 2 * radius), PAPER, INK, 1.5)
    return [square, Label(at, sign, radius * 1.6, bold=True)]


def plate(at: complex, text: str) -> list[Shape]:
    """A few words on a white ground."""
    label = fitted(at, text, room=60, size=11)
    return [Polygon(rectangle(at, label.extent + 4, 15), PAPER, FAINT, 0.5), label]


def part_symbol(part: PartType, centre: complex, way: complex, length: float) -> list[Shape]:
    """A diode, an LED or a bulb, which is drawn over a wire. `way` runs from the anode to the cathode."""
    reach = way * length * 0.3
    if part.conduction != Conduction.ONE_WAY:
        cross = [Line([centre - reach * arm, centre + reach * arm]) for arm in (0.7 + 0.7j, 0.7 - 0.7j)]
        return [Circle(centre, abs(reach), PAPER, INK, 1.5), *cross]
    triangle = [centre + reach * corner for corner in (1, -1 + 1j, -1 - 1j)]
    bar = [centre + reach * (1 + 1j), centre + reach * (1 - 1j)]
    return [Polygon(triangle, PAPER, INK, 1.5), Line(bar, INK, 2)]
