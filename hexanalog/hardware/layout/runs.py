"""The resistors of any netlist, threaded into runs that lie flat along a breadboard.

A run is a sequence of strips, each standing for a node. They go above and below the channel in turn:

    0 --- 2 --- 4       A resistor can join a strip to either of the next two without crossing another
    |   / |   / |       or hiding a hole in use. Two rows of Hex cells are just such a run. A node that
    | /   | /   |       comes up in several places gets wires between its strips.
    1 --- 3 --- 5
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from hexanalog.circuits.wiring import Branch, Kind
from hexanalog.games.coordinates import parse_point
from hexanalog.hardware.by_hand import HandWiring

# The columns from one pair of strips to the next.
_LEVEL_STEP = 3
_SLANTING_STEP = 4


class Join(NamedTuple):
    """A resistor between two of a run's strips, the earlier first."""

    earlier: int
    later: int
    branch: int

    @property
    def is_level(self) -> bool:
        """Such as from 0 to 2, on one side of the channel."""
        return self.later == self.earlier + 2

    @property
    def is_slanting(self) -> bool:
        """Such as from 1 to 2. A resistor that is neither stands upright, such as from 0 to 1."""
        return self.later == self.earlier + 1 and self.earlier % 2 == 1

    def counted_from(self, strip: int) -> "Join":
        return Join(self.earlier - strip, self.later - strip, self.branch)


class Run(NamedTuple):
    nodes: Sequence[int]
    """For each strip. Strips 0 and 1 are pair 0, which lies in one column."""
    joins: Sequence[Join]

    def column_offsets(self) -> list[int]:
        """The column of each pair of strips, from 0."""
        after_slant = {join.later // 2 for join in self.joins if join.is_slanting}
        pair_count = (len(self.nodes) + 1) // 2
        offsets = [0]
        for pair in range(1, pair_count):
            step = _SLANTING_STEP if pair in after_slant else _LEVEL_STEP
            offsets.append(offsets[-1] + step)
        return offsets

    @property
    def width(self) -> int:
        """The columns from its first pair to its last."""
        return self.column_offsets()[-1]

    def cut(self, pair: int) -> "tuple[Run, Run]":
        """Two runs that both have this pair of strips."""
        upper = 2 * pair
        lower = upper + 1
        before = [join for join in self.joins if join.later <= lower]
        after = [join.counted_from(upper) for join in self.joins if join.later > lower]
        return Run(self.nodes[: lower + 1], before), Run(self.nodes[upper:], after)


class _Unplaced:
    """The resistors that no run has taken, by their two nodes."""

    def __init__(self, branches: Sequence[Branch]) -> None:
        self._between: dict[int, dict[int, list[int]]] = defaultdict(dict)
        for index, branch in enumerate(branches):
            if branch.kind == Kind.RESISTOR:
                # Both ends share one list, so a resistor that is taken is gone from both.
                in_parallel = self._between[branch.tail].setdefault(branch.head, [])
                self._between[branch.head][branch.tail] = in_parallel
                in_parallel.append(index)

    def any_between(self, one: int, other: int) -> bool:
        return bool(self._between[one].get(other))

    def neighbours(self, node: int) -> list[int]:
        return sorted(other for other, branches in self._between[node].items() if branches)

    def take(self, nodes: Sequence[int], later: int) -> list[Join]:
        """Take out, and return, a resistor from the strip `later` to each of the two strips before it."""
        joins = []
        for earlier in range(max(later - 2, 0), later):
            branches = self._between[nodes[earlier]].get(nodes[later])
            if branches:
                joins.append(Join(earlier, later, branches.pop(0)))
        return joins

    def give_back(self, run: Run) -> None:
        for earlier, later, branch in reversed(run.joins):
            self._between[run.nodes[earlier]][run.nodes[later]].insert(0, branch)


def thread_runs(by_hand: HandWiring, longest: int) -> list[Run]:
    """A run for each two rows of a board, then runs of at most `longest` strips for what is left."""
    netlist = by_hand.netlist
    unplaced = _Unplaced(by_hand.branches)
    runs: list[Run] = []
    for nodes in _row_pairs(netlist.nodes):
        runs += _runs_along(nodes, unplaced)
    # The supply's nodes go first, so that they lie beside the top rails.
    for node in dict.fromkeys([netlist.minus, netlist.plus, *range(len(by_hand.nets))]):
        while unplaced.neighbours(node):
            runs.append(_best_run_from(node, unplaced, longest))
    return runs


def _row_pairs(names: Sequence[str]) -> Iterator[list[int]]:
    """Nodes with names like `a1` lie on a grid. Each two rows of them, column by column."""
    point_of = {}
    nodes_in_row = defaultdict(list)
    for node, name in enumerate(names):
        point = parse_point(name)
        if point:
            _, row = point
            point_of[node] = point
            nodes_in_row[row].append(node)
    for upper, lower in pairwise(sorted(nodes_in_row)):
        yield sorted(nodes_in_row[upper] + nodes_in_row[lower], key=lambda node: (point_of[node], node))


def _runs_along(nodes: Sequence[int], unplaced: _Unplaced) -> Iterator[Run]:
    """The resistors that fit this sequence, in runs that break wherever none goes on."""
    start = 0
    joins = []
    for strip in range(len(nodes)):
        joins += unplaced.take(nodes, strip)
        if _ends_run(nodes, strip, unplaced):
            if joins:
                yield Run(nodes[start : strip + 1], [join.counted_from(start) for join in joins])
            start = strip + 1
            joins = []


def _ends_run(nodes: Sequence[int], strip: int, unplaced: _Unplaced) -> bool:
    """A run ends with the sequence, or after a whole pair from which no resistor reaches the next."""
    if strip == len(nodes) - 1:
        return True
    is_upper_strip = strip % 2 == 0
    if is_upper_strip:
        return False
    upper_level = (strip - 1, strip + 1)
    slanting = (strip, strip + 1)
    lower_level = (strip, strip + 2)
    for earlier, later in (upper_level, slanting, lower_level):
        if later < len(nodes) and unplaced.any_between(nodes[earlier], nodes[later]):
            return False
    return True


def _best_run_from(node: int, unplaced: _Unplaced, longest: int) -> Run:
    """It starts with the node and its first neighbour, in whichever order takes more resistors."""

    def resistors_taken(start: Sequence[int]) -> int:
        trial = _grow(start, unplaced, longest)
        unplaced.give_back(trial)
        return len(trial.joins)

    neighbour = unplaced.neighbours(node)[0]
    best_start = max([(node, neighbour), (neighbour, node)], key=resistors_taken)
    return _grow(best_start, unplaced, longest)


def _grow(start: Sequence[int], unplaced: _Unplaced, longest: int) -> Run:
    """Greedily: each new strip is for a node that both of the last two reach, or else one of them."""
    nodes = list(start)
    joins = unplaced.take(nodes, 1)
    while len(nodes) < longest:
        reachable = unplaced.neighbours(nodes[-2]) + unplaced.neighbours(nodes[-1])
        if not reachable:
            break
        nodes.append(max(reachable, key=reachable.count))
        joins += unplaced.take(nodes, len(nodes) - 1)
    return Run(nodes, joins)
