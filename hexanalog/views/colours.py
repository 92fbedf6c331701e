"""Colour scales that readers with any common colour blindness can follow."""

from typing import NamedTuple

INK = "#1b1f27"
FAINT = "#6b7280"
PAPER = "#ffffff"
EMPTY = "#eceef1"
ANSWER = "#d1106b"
WINNING = "#009e73"
SIDES, WOODS = ("#c4321f", "#1f5fbf"), "#3d7a36"
CURRENT = "#5b7fa6"


class Scale(NamedTuple):
    """Blue through near white to orange where voltages have both signs, and its upper half otherwise."""

    low: float
    high: float

    def colour(self, volts: float) -> str:
        stops = _STOPS if self.low < 0 else _STOPS[len(_STOPS) // 2 :]
        place = (volts - self.low) / ((self.high - self.low) or 1.0) * (len(stops) - 1)
        place = min(max(place, 0), len(stops) - 1)
        below = min(int(place), len(stops) - 2)
        bands = zip(stops[below], stops[below + 1], strict=True)
        return "#" + bytes([round(low + (high - low) * (place - below)) for low, high in bands]).hex()


_STOPS = [
    (33, 82, 156),
    (66, 133, 197),
    (125, 178, 222),
    (188, 217, 238),
    (248, 247, 243),
    (253, 222, 172),
    (249, 181, 98),
    (229, 130, 32),
    (176, 84, 8),
]


def paled(colour: str) -> str:
    return "#" + bytes(round(0.4 * band + 0.6 * 255) for band in bytes.fromhex(colour[1:])).hex()


def ink_on(colour: str) -> str:
    """The text colour that reads best on this one."""
    return INK if _lightness(colour) > 135 else PAPER


def style_on(colour: str) -> str:
    """For the terminal: text that reads well on this colour."""
    return f"{ink_on(colour)} on {colour}"


class GreyScale(Scale):
    """From mid grey up to white, on all of which black ink can be read."""

    def colour(self, volts: float) -> str:
        share = min(max((volts - self.low) / ((self.high - self.low) or 1.0), 0), 1)
        return "#" + bytes([round(145 + 110 * (share if self.low < 0 else 1 - share))] * 3).hex()


def greyed(colour: str) -> str:
    if colour in (ANSWER, CURRENT, "none"):
        return {ANSWER: "#000000", CURRENT: "#a0a0a0"}.get(colour, colour)
    return "#" + bytes([round(_lightness(colour))] * 3).hex()


def _lightness(colour: str) -> float:
    red, green, blue = bytes.fromhex(colour[1:])
    return 0.299 * red + 0.587 * green + 0.114 * blue
