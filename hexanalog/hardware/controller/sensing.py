"""Whether the moves and volts that a controller senses can be its network's own.

They can if each move's wire has equal ends, and Kirchhoff's current law holds at every node that is not on a
rail. The firmware makes the same checks. Here they also tell which two sense wires, the ones from the network
to the multiplexers, have been swapped.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats, Mask
from hexanalog.basics.connectivity import components
from hexanalog.games.position import FREE
from hexanalog.hardware.controller.design import CONVERTER_VOLTS
from hexanalog.hardware.kit import Kit

# How far off the volts between two nodes may be read: the converter's error at each, and a step of noise.
READING_ERROR_VOLTS = CONVERTER_VOLTS + 0.005


class Sensed(NamedTuple):
    """Each site's state, and the volts at the kit's first so many nodes."""

    board: tuple[int, ...]
    volts: tuple[float, ...]


class Swap(NamedTuple):
    """Two sense wires in each other's place. A cell's wire serves both a site and a node."""

    one: int
    other: int
    of_sites: bool
    of_nodes: bool

    def applied_to(self, sensed: Sensed) -> Sensed:
        board = list(sensed.board)
        volts = list(sensed.volts)
        if self.of_sites:
            board[self.one], board[self.other] = board[self.other], board[self.one]
        if self.of_nodes:
            volts[self.one], volts[self.other] = volts[self.other], volts[self.one]
        return Sensed(tuple(board), tuple(volts))


def possible_swaps(kit: Kit) -> Iterator[Swap]:
    """Those that leave the moves rightly sensed on the board as built. Any other shows as a false move."""
    assert kit.controller
    links = kit.controller.links
    free = np.flatnonzero(kit.position.board == FREE).tolist()
    if links:
        yield from _swaps_among_links(kit, {site: links[site].resistor.tail for site in free})
    else:
        yield from (Swap(*cells, of_sites=True, of_nodes=True) for cells in combinations(free, 2))


def _swaps_among_links(kit: Kit, first_node: dict[int, int]) -> Iterator[Swap]:
    """A free link's tap is wired to its first node, so the taps of two links from one node are one point."""
    group = kit.bench.circuit(kit.position).shorted_groups
    for one, other in combinations(first_node, 2):
        if group[first_node[one]] == group[first_node[other]]:
            yield Swap(one, other, of_sites=True, of_nodes=False)
    untapped = [node for node in range(len(kit.netlist.nodes)) if node not in first_node.values()]
    for one, other in combinations(untapped, 2):
        yield Swap(one, other, of_sites=False, of_nodes=True)


def conductance_tolerance(kit: Kit) -> float:
    """A resistor that is low by a share t conducts 1 / (1 − t) times as much: t / (1 − t) too much."""
    return kit.tolerance / (1 - kit.tolerance)


class CurrentLaw:
    """A misfit is counted in allowances: up to 1 can come from the resistors' and the readings' errors."""

    def __init__(self, kit: Kit) -> None:
        self._netlist = kit.netlist
        self._wiring = kit.netlist.wiring
        self._tolerance = conductance_tolerance(kit)

    def misfits(self, sensed: Sensed) -> Floats:
        """At each node, the worse of its currents' imbalance and of the drop along a move's wire there."""
        closed = self._wiring.closed_by(np.array(sensed.board))
        drops = self._drops(sensed)
        misfits = self._imbalances(closed, drops)
        wires = closed & self._wiring.is_short
        for ends in (self._wiring.tail, self._wiring.head):
            np.maximum.at(misfits, ends[wires], np.abs(drops[wires]) / READING_ERROR_VOLTS)
        return misfits

    def _drops(self, sensed: Sensed) -> Floats:
        """Along each branch. A rail that isn't read is taken to be as it should."""
        volts = np.zeros(len(self._netlist.nodes))
        volts[self._netlist.plus] = self._netlist.supply.number
        volts[: len(sensed.volts)] = sensed.volts
        return np.asarray(volts[self._wiring.tail] - volts[self._wiring.head])

    def _imbalances(self, closed: Mask, drops: Floats) -> Floats:
        """For each node, the current that is unaccounted for, over the most that errors could explain.

        Nodes that wires join count as one, and a rail takes any current.
        """
        wiring = self._wiring
        count = len(self._netlist.nodes)
        wires = closed & wiring.is_short
        group = components(count, wiring.tail[wires], wiring.head[wires])

        joins_groups = closed & wiring.is_resistor & (group[wiring.tail] != group[wiring.head])
        tails = group[wiring.tail[joins_groups]]
        heads = group[wiring.head[joins_groups]]
        ohms = wiring.value[joins_groups]
        amps = drops[joins_groups] / ohms
        error_amps = self._tolerance * np.abs(amps) + READING_ERROR_VOLTS / ohms

        inflow = np.bincount(heads, amps, count) - np.bincount(tails, amps, count)
        allowed = np.bincount(heads, error_amps, count) + np.bincount(tails, error_amps, count)
        imbalances = np.divide(np.abs(inflow), allowed, out=np.zeros(count), where=allowed > 0)
        imbalances[group[[self._netlist.plus, self._netlist.minus]]] = 0
        return np.asarray(imbalances[group])
