"""The holes that are left for wires and probes, once the resistors are placed."""

from collections.abc import Iterator
from itertools import count

from hexanalog.hardware.breadboard import BOTTOM, COLUMNS, TOP, Hole, Strip, holes_under
from hexanalog.hardware.layout.placement import Leads

# The wire to a spare strip takes a hole at each end, so a strip with fewer would gain nothing.
_LEAST_SPARE_HOLES = 3


class FreeHoles:
    """A node claims a strip, and then takes its holes from the board's edge inwards."""

    def __init__(self, leads: Leads, board_count: int) -> None:
        self._board_count = board_count
        self._in_claimed: dict[Strip, list[Hole]] = {}
        self._blocked: set[Hole] = set()
        for one, other in leads.values():
            self._blocked.update([one.hole, other.hole], holes_under(one.hole, other.hole))

    def claim(self, strip: Strip) -> None:
        self._in_claimed[strip] = self._unblocked(strip)

    def is_claimed(self, strip: Strip) -> bool:
        return strip in self._in_claimed

    def count_in(self, strip: Strip) -> int:
        return len(self._in_claimed[strip])

    def take(self, strip: Strip) -> Hole:
        return self._in_claimed[strip].pop(0)

    def spare_strip(self, near: Strip) -> Strip:
        """The nearest that nobody has claimed, and that has room."""
        for board in self._boards_from(near.board):
            strips = [
                Strip(board, rows, column) for column in range(1, COLUMNS + 1) for rows in (TOP, BOTTOM)
            ]
            unclaimed = [strip for strip in strips if not self.is_claimed(strip)]
            for strip in sorted(unclaimed, key=lambda strip: distance_between(strip, near)):
                if len(self._unblocked(strip)) >= _LEAST_SPARE_HOLES:
                    return strip
        raise AssertionError("there is always another board")

    def _unblocked(self, strip: Strip) -> list[Hole]:
        return [hole for hole in strip.holes if hole not in self._blocked]

    def _boards_from(self, board: int) -> Iterator[int]:
        """Those in use, nearest first, and then new ones."""
        yield from sorted(range(1, self._board_count + 1), key=lambda other: abs(other - board))
        yield from count(self._board_count + 1)


def distance_between(one: Strip, other: Strip) -> float:
    return abs(_middle(one) - _middle(other))


def _middle(strip: Strip) -> complex:
    return Hole(strip.board, strip.rows[2], strip.column).place
