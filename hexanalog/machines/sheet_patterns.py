"""The patterns of the machine `two-sheet`: small shapes of cells, each of which gets a resistor."""

from collections.abc import Iterator
from typing import NamedTuple

Place = tuple[int, int]
"""From a pattern's first cell: the steps across the sheet, and those towards the player's second side."""
Weights = tuple[float, ...]
"""A current's weight in the mover's sheet and in the other, or nothing where it doesn't count."""


class PatternValues(NamedTuple):
    ohms: float
    """In standard resistors."""
    at_free_end: Weights
    on_the_way: Weights
    """At each free cell that it passes through."""


# `tune` found these. A name ends in a letter for each end: f if it is free, and o if it is the player's own.
VALUES = {
    "forward_ff": PatternValues(5.843, (1.769, 1.106), ()),
    "forward_fo": PatternValues(1.135, (0.988, 0.232), ()),
    "forward_oo": PatternValues(0.06317, (), ()),
    "sideways_ff": PatternValues(6.804, (1.64, 1.655), ()),
    "sideways_fo": PatternValues(1.73, (1.328, 0.3884), ()),
    "line_ff": PatternValues(17.3, (2.335, -0.2175), (1.439, -1.524)),
    "line_fo": PatternValues(17.65, (-0.1044, 0.4351), (-0.5617, 0.1182)),
    "line_oo": PatternValues(9.254, (), (-0.7895, -0.212)),
    "bridge_fo": PatternValues(0.5322, (0.4524, 0.1826), (0.2838, 0.375)),
    "bridge_oo": PatternValues(0.01854, (), (0.2016, 0.4685)),
    "slant_fo": PatternValues(3.755, (0.6122, 0.4819), (-0.06146, 0.6299)),
    "slant_oo": PatternValues(0.07948, (), (0.2474, 0.4473)),
    "row1_f": PatternValues(0.5559, (0.6024, 0.2679), ()),
    "row1_o": PatternValues(0.1004, (), ()),
    "row2_f": PatternValues(0.4284, (0.14, 0.4911), (-0.09215, 0.6387)),
    "row2_o": PatternValues(0.02064, (), (0.293, 0.4562)),
    "row3_f": PatternValues(3.317, (0.03408, 0.5443), ()),
    "row3_o": PatternValues(14.9, (), ()),
}
_AROUND = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
# The cells through which one on the second or the third row reaches the side.
_SECOND_ROW = ((0, -1), (1, -1))
_THIRD_ROW_RIGHT = ((1, 0), (0, -1), (1, -1), (2, -1), (0, -2), (1, -2), (2, -2), (3, -2))
_THIRD_ROW_LEFT = ((-1, 0), (-1, -1), (0, -1), (1, -1), (-1, -2), (0, -2), (1, -2), (2, -2))
MOST_CELLS = 1 + len(_THIRD_ROW_RIGHT)


class Pattern(NamedTuple):
    """A resistor from a cell to the one at `far`, or else to the side that lies `depth` rows away."""

    kind: str
    ends: str
    far: Place | None = None
    depth: int = 0
    free: tuple[Place, ...] = ()
    """Cells that must be free."""
    unblocked: tuple[Place, ...] = ()
    """Cells that must not be the opponent's."""
    variant: str = ""
    """It tells apart the resistors of two patterns that have the same ends and values."""

    @property
    def values(self) -> PatternValues:
        return VALUES[f"{self.kind}_{self.ends}"]

    @property
    def label(self) -> str:
        return f"{self.kind}_{self.ends}{self.variant}"

    @property
    def places(self) -> list[Place]:
        """Its ends come first."""
        ends = [(0, 0), self.far] if self.far else [(0, 0)]
        return [*ends, *self.free, *self.unblocked]


def patterns() -> Iterator[Pattern]:
    for direction in range(6):
        # Between two ends that are alike, the opposite direction would give the same resistors again.
        for ends in ("ff", "fo", "oo") if direction < 3 else ("fo",):
            yield from _between_cells(direction, ends)
    for end in "fo":
        yield Pattern("row1", end)
        yield Pattern("row2", end, depth=1, free=_SECOND_ROW)
        yield Pattern("row3", end, depth=2, unblocked=_THIRD_ROW_RIGHT, variant="_right")
        yield Pattern("row3", end, depth=2, unblocked=_THIRD_ROW_LEFT)


def _between_cells(direction: int, ends: str) -> Iterator[Pattern]:
    """To a neighbour, to the cell beyond it, and to the cell that touches both it and the next neighbour."""
    step = _AROUND[direction]
    is_sideways = step[1] == 0 and ends != "oo"
    yield Pattern("sideways" if is_sideways else "forward", ends, far=step)
    yield Pattern("line", ends, far=(2 * step[0], 2 * step[1]), free=(step,))
    if ends != "ff":
        beside = _AROUND[(direction + 1) % 6]
        across = (step[0] + beside[0], step[1] + beside[1])
        yield Pattern("bridge" if abs(across[1]) == 2 else "slant", ends, far=across, free=(step, beside))
