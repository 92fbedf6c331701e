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


class Join(NamedTuple):
    """A resistor between two of a run's strips, the earlier first."""

    earlier: int
    later: int
    branch: int


class Run(NamedTuple):
    nodes: Sequence[int]
    joins: Sequence[Join]

    def offsets(self) -> list[int]:
        """The column of each pair of strips, from 0. A slanting resistor needs one more than a level one."""
        slanting = {later // 2 for earlier, later, _ in self.joins if earlier % 2 and later == earlier + 1}
        offsets = [0]
        for pair in range(1, (len(self.nodes) + 1) // 2):
            offsets.append(offsets[-1] + (4 if pair in slanting else 3))
        return offsets

    def cut(self, pair: int) -> "tuple[Run, Run]":
        """Two runs that both have this pair of strips."""
        at = 2 * pair
        rest = [Join(one - at, other - at, branch) for one, other, branch in self.joins if other > at + 1]
        kept = [join for join in self.joins if join.later <= at + 1]
        return Run(self.nodes[: at + 2], kept), Run(self.nodes[at:], rest)


class _Unplaced:
    """The resistors that no run has taken, by their two nodes."""

    def __init__(self, branches: Sequence[Branch]) -> None:
        self.between: dict[int, dict[int, list[int]]] = defaultdict(dict)
        for index, branch in enumerate(branches):
            if branch.kind == Kind.RESISTOR:
                both_ways = self.between[branch.tail].setdefault(branch.head, [])
                self.between[branch.head][branch.tail] = both_ways
                both_ways.append(index)

    def neighbours(self, node: int) -> list[int]:
        return sorted(other for other, branches in self.between[node].items() if branches)

    def take(self, nodes: Sequence[int], later: int) -> list[Join]:
        """The resistors that join this strip to the two before it."""
        found = ((at, self.between[nodes[at]].get(nodes[later])) for at in range(max(later - 2, 0), later))
        return [Join(earlier, later, branches.pop(0)) for earlier, branches in found if branches]

    def give_back(self, run: Run) -> None:
        for earlier, later, branch in reversed(run.joins):
            self.between[run.nodes[earlier]][run.nodes[later]].insert(0, branch)


def thread(by_hand: HandWiring, longest: int) -> list[Run]:
    """A run for each two rows of a board, then runs of at most `longest` strips for what is left."""
    netlist = by_hand.netlist
    unplaced = _Unplaced(by_hand.branches)
    runs = [run for nodes in _row_pairs(netlist.nodes) for run in _along(nodes, unplaced)]
    # The supply's nodes go first, so that they lie beside the top rails.
    for node in dict.fromkeys([netlist.minus, netlist.plus, *range(len(by_hand.nets))]):
        while neighbours := unplaced.neighbours(node):
            starts = [(node, neighbours[0]), (neighbours[0], node)]
            trials = []
            for start in starts:
                trials.append(_grow(start, unplaced, longest))
                unplaced.give_back(trials[-1])
            best = max(trials, key=lambda run: len(run.joins))
            runs.append(_grow(best.nodes[:2], unplaced, longest))
    return runs


def _row_pairs(names: Sequence[str]) -> Iterator[list[int]]:
    """Nodes with names like `a1` lie on a grid. Each two rows of them, column by column."""
    rows: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for node, name in enumerate(names):
        if point := parse_point(name):
            rows[point[1]].append((*point, node))
    for upper, lower in pairwise(sorted(rows)):
        yield [node for *_, node in sorted(rows[upper] + rows[lower])]


def _along(nodes: Sequence[int], unplaced: _Unplaced) -> Iterator[Run]:
    """The resistors that fit this sequence, in runs that break wherever none goes on."""
    start = 0
    joins = []
    for later in range(len(nodes)):
        joins += unplaced.take(nodes, later)
        if later == len(nodes) - 1 or (later % 2 and not _goes_on(nodes, later, unplaced)):
            if joins:
                own = [Join(one - start, other - start, branch) for one, other, branch in joins]
                yield Run(nodes[start : later + 1], own)
            start = later + 1
            joins = []


def _goes_on(nodes: Sequence[int], last: int, unplaced: _Unplaced) -> bool:
    places = [(last - 1, last + 1), (last, last + 1), (last, last + 2)]
    return any(unplaced.between[nodes[one]].get(nodes[other]) for one, other in places if other < len(nodes))


def _grow(start: Sequence[int], unplaced: _Unplaced, longest: int) -> Run:
    nodes = list(start)
    joins = unplaced.take(nodes, 1)
    while len(nodes) < longest:
        reachable = unplaced.neighbours(nodes[-2]) + unplaced.neighbours(nodes[-1])
        if not reachable:
            break
        nodes.append(max(reachable, key=reachable.count))
        joins += unplaced.take(nodes, len(nodes) - 1)
    return Run(nodes, joins)
