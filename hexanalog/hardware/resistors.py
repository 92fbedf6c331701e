"""The values in which resistors are sold, and their colour bands (IEC 60063 and 60062)."""

import math
from decimal import Decimal

_E24 = (10, 11, 12, 13, 15, 16, 18, 20, 22, 24, 27, 30, 33, 36, 39, 43, 47, 51, 56, 62, 68, 75, 82, 91)
# Each series' three significant digits, commonest series first.
SERIES = {
    "E12": tuple(10 * digits for digits in _E24[::2]),
    "E24": tuple(10 * digits for digits in _E24),
    "E96": tuple(round(100 * 10 ** (step / 96)) for step in range(96)),
}
_DIGITS = ("black", "brown", "red", "orange", "yellow", "green", "blue", "violet", "grey", "white")
_MULTIPLIERS = dict(enumerate(_DIGITS)) | {-1: "gold", -2: "silver"}
_TOLERANCES = {
    0.1: "silver",
    0.05: "gold",
    0.02: "red",
    0.01: "brown",
    0.005: "green",
    0.0025: "blue",
    0.001: "violet",
}


def values_near(ohms: float, series: str) -> list[float]:
    """The series' values in this decade and the two beside it, in order."""
    decade = math.floor(math.log10(ohms)) - 2
    powers = range(decade - 1, decade + 2)
    return [float(Decimal(digits).scaleb(power)) for power in powers for digits in SERIES[series]]


def nearest_standard_value(ohms: float) -> float:
    return min(values_near(ohms, "E24") + values_near(ohms, "E96"), key=lambda value: abs(value - ohms))


def series_of(ohms: float) -> str | None:
    return next((series for series in SERIES if ohms in values_near(ohms, series)), None)


def colour_bands(ohms: float, tolerance: float) -> tuple[str, ...]:
    """Four bands for 5% and looser parts, and five for tighter ones. Empty if bands can't say the value."""
    _, digits, power = Decimal(repr(ohms)).normalize().as_tuple()
    figure_counts = (2, 3) if tolerance >= 0.05 else (3, 2)  # the usual one first
    for figure_count in figure_counts:
        zeros = figure_count - len(digits)
        multiplier = _MULTIPLIERS.get(int(power) - zeros)
        if zeros >= 0 and multiplier:
            figures = [*digits, *[0] * zeros]
            return (*(_DIGITS[figure] for figure in figures), multiplier, *_tolerance_bands(tolerance))
    return ()


def _tolerance_bands(tolerance: float) -> list[str]:
    """The tightest band that covers it. The loosest resistors have none."""
    covering = [limit for limit in _TOLERANCES if limit >= tolerance]
    return [_TOLERANCES[min(covering)]] if covering else []
