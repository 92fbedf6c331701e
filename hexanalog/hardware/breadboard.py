"""The 830-point breadboard: its holes, which of them are joined, and where they lie.

Places are complex numbers in pitches of 2.54 mm, with y downwards.
"""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple, Self

from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import quoted

COLUMNS = 63
RAIL_HOLES = 50
HALF_RAIL = 25
# Each strip's rows, from the board's edge to the channel.
TOP = "abcde"
BOTTOM = "jihgf"
ROW_Y = dict(zip("abcdefghij", (0, 1, 2, 3, 4, 7, 8, 9, 10, 11), strict=True))
RAIL_Y = {"T+": -4, "T-": -3, "B+": 14, "B-": 15}
BOARD_PITCH = 22  # from a board to the one below it

SHORTEST_SPAN = 3
LONGEST_SPAN = 8
BODY_LENGTH = 6.3 / 2.54
BODY_WIDTH = 2.5 / 2.54
# A hole this close to a resistor's body or leads can't take a wire.
_CLEARANCE = 0.6
_HOLE = re.compile(r"(?P<board>\d{1,3}):((?P<row>[a-j])|(?P<rail>[tb][+-]))(?P<column>\d{1,2})")

# A straight line, by its two ends.
Segment = tuple[complex, complex]


class Strip(NamedTuple):
    """Holes that the board joins: five in a column, or half a rail, since many boards split theirs."""

    board: int
    rows: str  # TOP, BOTTOM or a rail's name
    column: int  # on a rail, its first hole

    @property
    def holes(self) -> "list[Hole]":
        if self.rows in RAIL_Y:
            return [Hole(self.board, self.rows, self.column + step) for step in range(HALF_RAIL)]
        return [Hole(self.board, row, self.column) for row in self.rows]


class Hole(NamedTuple):
    board: int
    row: str
    column: int

    @classmethod
    def parse(cls, text: str) -> Self:
        match = _HOLE.fullmatch(text.strip().lower())
        if match:
            row = match["row"] or match["rail"].upper()
            hole = cls(int(match["board"]), row, int(match["column"]))
            last_column = RAIL_HOLES if hole.on_rail else COLUMNS
            if hole.board >= 1 and 1 <= hole.column <= last_column:
                return hole
        raise InputError(f"{quoted(text)} is no hole. Holes are written like 2:c14 and 2:T+7.")

    def __str__(self) -> str:
        return f"{self.board}:{self.row}{self.column}"

    @property
    def on_rail(self) -> bool:
        return self.row in RAIL_Y

    @property
    def strip(self) -> Strip:
        if self.on_rail:
            return Strip(self.board, self.row, 1 if self.column <= HALF_RAIL else HALF_RAIL + 1)
        return Strip(self.board, TOP if self.row in TOP else BOTTOM, self.column)

    @property
    def place(self) -> complex:
        if self.on_rail:  # in groups of five
            return complex(2 + self.column + (self.column - 1) // 5, RAIL_Y[self.row] + self._top)
        return complex(self.column, ROW_Y[self.row] + self._top)

    @property
    def _top(self) -> int:
        return (self.board - 1) * BOARD_PITCH


def holes_under(start: Hole, end: Hole) -> Iterator[Hole]:
    """The holes that a resistor between these two hides."""
    left, right = sorted((start.place.real, end.place.real))
    for column in range(math.floor(left), math.ceil(right) + 1):
        for row in ROW_Y:
            hole = Hole(start.board, row, column)
            if hole not in (start, end) and distance_to(hole.place, start.place, end.place) < _CLEARANCE:
                yield hole


def distance_to(point: complex, start: complex, end: complex) -> float:
    """From a point to the nearest point of a segment."""
    share_along = ((point - start) / (end - start)).real
    share_along = min(max(share_along, 0.0), 1.0)
    return abs(point - start - share_along * (end - start))


def collide(one: Segment, other: Segment) -> bool:
    """Whether two resistors, each given by its leads' places, cross or touch."""
    return _gap(one, other) == 0 or _gap(_body_axis(one), _body_axis(other)) < BODY_WIDTH


def _body_axis(leads: Segment) -> Segment:
    """The body is taken to have round ends."""
    start, end = leads
    middle = (start + end) / 2
    half = (end - start) / abs(end - start) * (BODY_LENGTH - BODY_WIDTH) / 2
    return middle - half, middle + half


def _gap(one: Segment, other: Segment) -> float:
    """Two segments that don't cross are nearest at an end of one of them."""
    if _straddles(one, other) and _straddles(other, one):
        return 0.0
    from_one = [distance_to(end, *other) for end in one]
    from_other = [distance_to(end, *one) for end in other]
    return min(from_one + from_other)


def _straddles(segment: Segment, line: Segment) -> bool:
    """Whether the segment's ends lie on opposite sides of the line."""
    start, end = line
    first_side, second_side = (((point - start) / (end - start)).imag for point in segment)
    return first_side * second_side < 0
