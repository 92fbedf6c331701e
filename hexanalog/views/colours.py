"""Colour scales that readers with any common colour blindness can follow."""

from collections.abc import Sequence
from typing import NamedTuple

INK = "#1b1f27"
FAINT = "#6b7280"
PAPER = "#ffffff"
EMPTY = "#eceef1"
ANSWER = "#d1106b"
WINNING = "#009e73"
CURRENT = "#5b7fa6"
# For the tank game.
SIDES = ("#c4321f", "#1f5fbf")
WOODS = "#3d7a36"

# Red, green and blue, each from 0 to 255.
Channels = Sequence[int]

_BLUE_TO_ORANGE = [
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
_WHITE_TO_ORANGE = _BLUE_TO_ORANGE[len(_BLUE_TO_ORANGE) // 2 :]
_DARKEST_GREY = 145
_DARKEST_UNDER_INK = 135
# Lightness alone would not tell these two apart.
_CHOSEN_GREYS = {ANSWER: "#000000", CURRENT: "#a0a0a0"}


class Scale(NamedTuple):
    """Blue through near white to orange where voltages have both signs, and its upper half otherwise."""

    low: float
    high: float

    def share(self, volts: float) -> float:
        """How far up the scale a value lies, from 0 to 1."""
        span = (self.high - self.low) or 1.0
        return min(max((volts - self.low) / span, 0), 1)

    def colour(self, volts: float) -> str:
        stops = _BLUE_TO_ORANGE if self.low < 0 else _WHITE_TO_ORANGE
        place = self.share(volts) * (len(stops) - 1)
        below = min(int(place), len(stops) - 2)
        return blended(stops[below], stops[below + 1], place - below)


class GreyScale(Scale):
    """Between mid grey and white, on all of which black ink can be read.

    Where voltages have both signs the highest is white, like White's stones. Otherwise zero is.
    """

    def colour(self, volts: float) -> str:
        share = self.share(volts)
        whiteness = share if self.low < 0 else 1 - share
        return _grey(_DARKEST_GREY + (255 - _DARKEST_GREY) * whiteness)


def channels(colour: str) -> Channels:
    """Of a colour written as `#rrggbb`."""
    return tuple(bytes.fromhex(colour[1:]))


def blended(one: Channels, other: Channels, share: float) -> str:
    """The colour at this share of the way from one to the other."""
    mixed = [round(start + (end - start) * share) for start, end in zip(one, other, strict=True)]
    return _written(mixed)


def paled(colour: str) -> str:
    return _written([round(0.4 * channel + 0.6 * 255) for channel in channels(colour)])


def ink_on(colour: str) -> str:
    """The text colour that reads best on this one."""
    return INK if _lightness(colour) > _DARKEST_UNDER_INK else PAPER


def style_on(colour: str) -> str:
    """For the terminal: text that reads well on this colour."""
    return f"{ink_on(colour)} on {colour}"


def greyed(colour: str) -> str:
    if colour == "none":
        return colour
    if colour in _CHOSEN_GREYS:
        return _CHOSEN_GREYS[colour]
    return _grey(_lightness(colour))


def _lightness(colour: str) -> float:
    """The luma of ITU-R BT.601, from 0 to 255."""
    red, green, blue = channels(colour)
    return 0.299 * red + 0.587 * green + 0.114 * blue


def _grey(lightness: float) -> str:
    return _written([round(lightness)] * 3)


def _written(colour: Channels) -> str:
    return "#" + bytes(colour).hex()
