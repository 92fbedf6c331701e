"""The ways to write a reading's values on a board in the terminal."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from hexanalog.basics.arrays import Number
from hexanalog.basics.quantities import fraction_text
from hexanalog.games.cells import CellGame
from hexanalog.machines.provider import full_scale
from hexanalog.machines.reading import Reading
from hexanalog.views.colours import Scale
from hexanalog.views.wording import Meter

_LONGEST_FRACTION = 17


class Notation(NamedTuple):
    """One way to write the values at a board's nodes or cells, and in its links."""

    node_text: Callable[[Number], str]
    link_text: Callable[[Number], str]
    node_unit: str
    link_unit: str
    is_percent: bool = False


def node_scale(reading: Reading) -> Scale:
    """A cell shows its signal, and a cage's node its voltage."""
    if isinstance(reading.position.game, CellGame):
        return Scale(*reading.signal_range)
    return Scale(*reading.voltage_range)


def notations(reading: Reading) -> list[Notation]:
    """From the fullest to the narrowest: fractions if there are short ones, decimals, and percentages."""
    signal_unit = reading.machine.meters.unit
    node_unit = signal_unit if isinstance(reading.position.game, CellGame) else "V"
    scale = node_scale(reading)
    signed = scale.low < 0
    node_meter = Meter.ranged(scale.high, node_unit)
    link_full_scale = _link_full_scale(reading)
    link_meter = Meter.ranged(link_full_scale, signal_unit)

    fractions = Notation(node_text=str, link_text=str, node_unit=node_unit, link_unit=signal_unit)
    decimals = Notation(
        node_text=partial(node_meter.show, signed=signed),
        link_text=link_meter.show,
        node_unit=node_meter.unit,
        link_unit=link_meter.unit,
    )
    percentages = Notation(
        node_text=partial(_percent, whole=scale.high, signed=signed),
        link_text=partial(_percent, whole=link_full_scale, signed=False),
        node_unit=f"% of {node_meter.show(scale.high)} {node_meter.unit}",
        link_unit=f"% of {link_meter.show(link_full_scale)} {link_meter.unit}",
        is_percent=True,
    )
    if _has_short_fractions(reading):
        return [fractions, decimals, percentages]
    return [decimals, percentages]


def _link_full_scale(reading: Reading) -> float:
    """The greatest signal, but at least a fifth of the machine's full scale, and never 0."""
    assert reading.point is not None
    greatest = max((abs(float(signal or 0)) for signal in reading.signals.values()), default=0.0)
    return max(greatest, full_scale(reading.machine, reading.point) / 5) or 1.0


def _has_short_fractions(reading: Reading) -> bool:
    fractions = reading.fractions
    return bool(fractions) and all(len(fraction_text(value)) <= _LONGEST_FRACTION for value in fractions)


def _percent(value: Number, whole: float, *, signed: bool) -> str:
    """In two digits at most."""
    percent = round(100 * float(value) / whole)
    percent = max(-99, min(99, percent))
    return f"{percent:+d}" if signed and percent else str(percent)
