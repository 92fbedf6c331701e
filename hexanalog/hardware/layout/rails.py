"""Holes on the power rails, and the wires that feed the rails in use."""

from collections.abc import Iterator
from itertools import count

from hexanalog.hardware.breadboard import HALF_RAIL, Hole, Strip

# Holes that are kept for wires: from the board above, to the board below, to the bottom rail, and across
# the split.
_FEED_IN = 1
_FEED_ON = 2
_FEED_BOTTOM = 3
_SPLIT = HALF_RAIL
_RESERVED = {_FEED_IN, _FEED_ON, _FEED_BOTTOM, _SPLIT, _SPLIT + 1}
# A rail with so few wires isn't worth a second stretch, which would cost a wire of its own.
_FEW = 12


class Rail:
    """All the plus rails, or all the minus rails, for about `wanted` wires. A stretch is half a rail."""

    def __init__(self, sign: str, wanted: int) -> None:
        self._sign = sign
        self._has_few_wires = wanted <= _FEW
        self._free: dict[Strip, list[Hole]] = {}
        self.supply_hole = Hole(1, f"T{sign}", _FEED_IN)

    def take(self, near: Hole) -> Hole:
        """The nearest free hole on a top rail, failing that on a bottom one, or on a later board."""
        for stretches in self._stretches_to_try(near):
            holes = [hole for strip in stretches for hole in self._free_holes(strip)]
            if holes:
                hole = min(holes, key=lambda hole: abs(hole.place.real - near.place.real))
                self._free[hole.strip] = [other for other in self._free_holes(hole.strip) if other != hole]
                return hole
        raise AssertionError("there is always another board")

    def feeds(self) -> list[tuple[Hole, Hole]]:
        """The wires that join every stretch in use to the supply."""
        wires = set()
        top = f"T{self._sign}"
        for board, row, first_column in self._free:
            if first_column > _SPLIT:
                wires.add((Hole(board, row, _SPLIT), Hole(board, row, _SPLIT + 1)))
            if row != top:
                wires.add((Hole(board, top, _FEED_BOTTOM), Hole(board, row, _FEED_BOTTOM)))
            for above in range(1, board):
                wires.add((Hole(above, top, _FEED_ON), Hole(above + 1, top, _FEED_IN)))
        return sorted(wires)

    def _stretches_to_try(self, near: Hole) -> Iterator[list[Strip]]:
        if self._has_few_wires:
            yield [self.supply_hole.strip]
        for board in count(near.board):
            for side in "TB":
                yield [Strip(board, side + self._sign, first) for first in (1, _SPLIT + 1)]

    def _free_holes(self, strip: Strip) -> list[Hole]:
        if strip in self._free:
            return self._free[strip]
        return [hole for hole in strip.holes if hole.column not in _RESERVED]
