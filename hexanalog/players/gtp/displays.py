"""A reading as the text that HexGui draws on its board, or shows in its status bar."""

from hexanalog.basics.arrays import Number
from hexanalog.machines.reading import Reading


def voltage_labels(reading: Reading) -> str:
    """Such as `a1 .42 b1 -.07`."""
    return " ".join(f"{cell} {_label(volts)}" for cell, volts in reading.signals.items())


def shaded_field(reading: Reading) -> str:
    """A shade from 0 to 1 for each cell, and then the summary."""
    low, high = reading.signal_range
    words = ["INFLUENCE"]
    for cell, volts in reading.signals.items():
        shade = (float(volts or 0) - low) / (high - low)
        words += [cell, _decimal(shade)]
    return " ".join([*words, "TEXT", summary(reading)])


def summary(reading: Reading) -> str:
    position = reading.position
    if position.winner:
        return f"{position.winner.capitalize()} has won."
    others = len(reading.candidates) - 1
    tie = f", tied with {others} more" if others else ""
    player = position.game.players[position.mover].capitalize()
    level = f"{_decimal(reading.level)} {reading.machine.meters.unit}"
    return f"{player} plays {reading.move} at {level}{tie} ({reading.solver})."


def _decimal(value: Number | None) -> str:
    return f"{float(value or 0):z.3f}"


def _label(volts: Number | None) -> str:
    """Such as -.42. HexGui clips a longer label at both ends, which loses the sign."""
    return f"{float(volts or 0):z.2f}".replace("0.", ".")
