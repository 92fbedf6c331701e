"""The numbers and sentences that the terminal and the pictures share."""

import math
from typing import NamedTuple, Self

import numpy as np

from hexanalog.basics.arrays import Number
from hexanalog.basics.phrases import listing, printable
from hexanalog.basics.quantities import fraction_text, si, si_prefix
from hexanalog.games.position import Position
from hexanalog.machines.base import TIE_TOLERANCE
from hexanalog.machines.reading import Reading
from hexanalog.machines.registry import machine_for
from hexanalog.views.colours import Scale

_LONGEST_INLINE_FRACTION = 24


class Meter(NamedTuple):
    """Shows many values in one unit, with a fixed number of decimals, like a meter on one range."""

    unit: str
    step: float
    decimals: int

    @classmethod
    def ranged(cls, full_scale: float, symbol: str, digits: int = 3) -> Self:
        # From a tenth of the unit up, so that 0.55 A isn't shown as 550 mA beside a 1 V supply.
        power, prefix = si_prefix(full_scale * 10)
        if full_scale / 10**power >= 100 or si_prefix(full_scale)[0] == 0:
            power, prefix = si_prefix(full_scale)
        whole_digits = len(str(int(full_scale / 10**power * (1 + 1e-9))))
        return cls(prefix + symbol, 10.0**power, max(digits - whole_digits, 0))

    def show(self, value: Number, *, signed: bool = False) -> str:
        text = f"{float(value) / self.step:{'+' if signed else ''}z.{self.decimals}f}"
        return text.removeprefix("+") if not float(text) else text


def voltage_scale(reading: Reading) -> Scale:
    """From the lowest rail to the highest, centred on zero if there are both signs."""
    volts = reading.point.node_volts.astype(np.float64) if reading.point else np.array([0.0, 1.0])
    low, high = float(np.nanmin(volts)), float(np.nanmax(volts))
    reach = float(f"{max(-low, high):.9g}") or 1.0
    return Scale(-reach if low < -1e-6 * reach else 0.0, reach)


def quantity(value: Number, symbol: str, full_scale: float = 0.0) -> str:
    """A value with its unit: as a fraction too if it is exact and short, and with rounding noise as zero."""
    if isinstance(value, float | int):
        return si(0.0 if abs(value) < TIE_TOLERANCE * full_scale else value, symbol)
    text = fraction_text(value)
    if value.denominator == 1 or len(text) > _LONGEST_INLINE_FRACTION:
        return si(value, symbol)
    return f"{text} {symbol} ({si(value, symbol)})"


def position_title(position: Position, most_moves: int = 8) -> str:
    moves = position.moves
    played = (
        f" after {' '.join(moves) if len(moves) <= most_moves else f'{len(moves)} moves'}" if moves else ""
    )
    set_up = " from a set-up" if position.origin != position.game.start() else ""
    return printable(position.game.name + set_up + played)


def state(position: Position) -> str:
    return (
        f"{position.winner} has won".capitalize()
        if position.winner
        else f"{position.to_play} to play".capitalize()
    )


def signal_text(reading: Reading, value: Number) -> str:
    assert reading.point is not None
    machine = machine_for(reading.position.game)
    full_scale = machine.full_scale(reading.circuit.full_scale_volts, reading.point.full_scale_amps)
    return quantity(value, machine.signal_unit, full_scale)


def answer(reading: Reading, *, as_advice: bool = False) -> str:
    """The move and the reason for it, or how the game ended."""
    position = reading.position
    if reading.move is None or reading.level is None:
        return state(position) + ("." if reading.point else ": the supply is shorted, so nothing is solved.")
    reason = machine_for(position.game).reason(position, signal_text(reading, reading.level))
    plays = "The machine picks" if as_advice else f"{str(position.to_play).capitalize()} plays"
    return f"{plays} {printable(reading.move)}: {reason}."


def details(reading: Reading) -> list[tuple[str, str]]:
    """What stands behind the answer, as labels and texts."""
    lines = []
    if len(reading.candidates) > 1:
        lines.append(("Tied", f"{listing(reading.candidates, 24)}; the first in board order is played"))
    if margin := reading.margin:
        lines.append(("Margin", f"{signal_text(reading, margin)} to the runner-up"))
    elif margin is not None:
        lines.append(("Margin", "0: other cells are at this level, and only the tie rule parts them"))
    if reading.path:
        shown = " ".join(reading.path) if len(reading.path) <= 60 else f"{len(reading.path):,} cells"
        lines.append(("Path" if reading.move else "Chain", shown))
    return lines


def supply(reading: Reading) -> str | None:
    current, power, resistance = reading.supply_current, reading.power, reading.resistance
    if current is None or power is None or resistance is None:
        return None
    if resistance == math.inf:
        return "no current; the resistance is infinite"
    return f"{quantity(current, 'A')}, {si(power, 'W')}; effective resistance {quantity(resistance, 'Ω')}"


def setting(reading: Reading) -> str:
    """The parts and the solver."""
    least, most = reading.circuit.ohms_range
    ohms = si(least, "Ω") if math.isclose(least, most) else f"{si(least, 'Ω')} to {si(most, 'Ω')}"
    scale = voltage_scale(reading)
    volts = f"{'±' if scale.low < 0 else ''}{si(reading.circuit.full_scale_volts, 'V')}"
    parts = f"{ohms} resistors, {volts}" if len(reading.circuit.resistors) else volts
    ours = "" if machine_for(reading.position.game).historical else "; a machine of our own design"
    return f"{parts}, solver: {reading.solver}{ours}"
