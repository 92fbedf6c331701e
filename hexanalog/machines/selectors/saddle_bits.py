"""The search of `saddle.saddle_cell` on sets of bits, for one reading in plain Python.

A single reading loads no numba, so that a command starts quickly. Uncompiled, `saddle_cell` would add a third
to the time of a reading in the ideal solver.
"""

from hexanalog.basics.arrays import Ints


def joining_cell(rising: list[int], neighbours: list[int], start: int, goal: int) -> int:
    """Let the cells in one by one, from the lowest up, and give the one that joins the two sides."""
    let_in = 0
    flooded = 0
    shore = start  # the first side, and every neighbour of a flooded cell
    for cell in rising:
        let_in |= 1 << cell
        while next_to_flood := shore & (let_in ^ flooded):
            if next_to_flood & goal:
                return cell
            reached = next_to_flood.bit_length() - 1
            flooded |= 1 << reached
            shore |= neighbours[reached]
    return -1


def as_bits(cells: Ints) -> int:
    return sum(1 << cell for cell in cells.tolist())
