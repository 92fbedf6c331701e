"""The numbers and sentences that the terminal and the pictures share."""

import math
from typing import NamedTuple, Self

from hexanalog.basics.arrays import Number
from hexanalog.basics.phrases import listing, printable
from hexanalog.basics.quantities import fraction_text, si, si_prefix
from hexanalog.games.position import Position
from hexanalog.machines.machine import Machine
from hexanalog.machines.provider import full_scale
from hexanalog.machines.reading import Reading
from hexanalog.machines.selectors.base import TIE_TOLERANCE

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


def quantity(value: Number, symbol: str, scale: float = 0.0) -> str:
    """A value with its unit: as a fraction too if it is exact and short, and with rounding noise as zero."""
    if isinstance(value, float | int):
        return si(0.0 if abs(value) < TIE_TOLERANCE * scale else value, symbol)
    text = fraction_text(value)
    if value.denominator == 1 or len(text) > _LONGEST_INLINE_FRACTION:
        return si(value, symbol)
    return f"{text} {symbol} ({si(value, symbol)})"


def position_title(position: Position, most_moves: int = 8) -> str:
    moves = position.moves
    shown = " ".join(moves) if len(moves) <= most_moves else f"{len(moves)} moves"
    played = f" after {shown}" if moves else ""
    set_up = " from a set-up" if position.origin != position.game.start() else ""
    return printable(position.game.name + set_up + played)


def state(position: Position) -> str:
    return (f"{position.winner} has won" if position.winner else f"{position.to_play} to play").capitalize()


def signal_text(reading: Reading, value: Number) -> str:
    assert reading.point is not None
    return quantity(value, reading.machine.meters.unit, full_scale(reading.machine, reading.point))


def answer(reading: Reading, plays: str = "") -> str:
    """The move and the reason for it, or how the game ended."""
    position = reading.position
    if reading.move is None or reading.level is None:
        return state(position) + ("." if reading.point else ": the supply is shorted, so nothing is solved.")
    reason = reading.machine.selector.reason(position, signal_text(reading, reading.level))
    if reading.move not in getattr(reading, "by_rule", reading.candidates):
        reason = f"its lamp lights, at a signal of {signal_text(reading, reading.level)}"
    reason = reason if reading.machine.has_standard_meters else reason.replace("current", "signal")
    plays = plays or f"{str(position.to_play).capitalize()} plays"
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
    ohms = " to ".join(dict.fromkeys(si(each, "Ω") for each in reading.circuit.ohms_range))
    levels = sorted(set(reading.circuit.value[reading.circuit.sources].tolist()))
    is_split = len(levels) == 2 and levels[0] == -levels[1]
    each = " and ".join(si(level, "V") for level in levels[:3]) or "no source"
    volts = f"±{si(levels[1], 'V')}" if is_split else each
    parts = f"{ohms} resistors, {volts}" if len(reading.circuit.resistors) else volts
    return f"{parts}, solver: {reading.solver}{credit(reading.machine)}"


def credit(machine: Machine) -> str:
    """What a title adds for any machine but Shannon's."""
    if machine.is_standard:
        return "" if machine.historical else "; a machine of our own design"
    return f"; machine: {printable(machine.name)}" + ", our own design" * machine.built_in
