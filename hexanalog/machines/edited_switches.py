"""Whether an edited deck sets its switches as the position does.

A real switch has resistance, so any part of the user's that joins a short's ends may stand for it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress

import numpy as np

from hexanalog.basics.arrays import Number
from hexanalog.basics.cached import cached_property
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.deck import ammeters_of_parts
from hexanalog.circuits.edited_deck import EditedDeck
from hexanalog.circuits.operating_point import OperatingPoint
from hexanalog.circuits.wiring import Branch, Kind, Wiring
from hexanalog.solvers.registry import operating_point

Ends = frozenset[str]


def sites_switched_otherwise(
    deck: EditedDeck, nodes: dict[str, str], expected: Circuit, point: OperatingPoint
) -> list[int]:
    wiring = expected.wiring
    names = nodes | _across_ammeters(deck, nodes, wiring)
    others = [{names.get(node, node) for node in part.nodes} for part in deck.parts if not part.is_branch]
    evidence = _Evidence(expected, point, others)
    # Our own decks leave these out.
    optional = expected.reduction.idle[wiring.tail] | (wiring.tail == wiring.head)
    optional[expected.reduction.looped] = True
    switched = compress(zip(wiring.branches(), expected.closed, strict=True), ~wiring.fixed & ~optional)
    differing = [branch for branch, is_closed in switched if not evidence.agrees(branch, is_closed)]
    return sorted({site for branch in differing for site, _ in branch.when})


@dataclass
class _Evidence:
    """`other_parts` has the nodes of each part that is no resistor or source, such as a transistor."""

    expected: Circuit
    point: OperatingPoint
    other_parts: list[set[str]]

    def agrees(self, branch: Branch, is_closed: bool) -> bool:
        ends = _ends(self.expected.wiring, branch)
        if branch.kind == Kind.RESISTOR:
            name = self.ammeters.get(branch.name, branch.name)
            if is_closed:
                return name in self.amps
            is_idle = self.amps.get(name, 0) <= 1e-6 * self.full_scale / self.usual_ohms
            return is_idle or ends in self.shorted
        if (Kind.SHORT, ends) in self.added:
            return ends in self.shorted
        # What a subcircuit or a transistor does shows only in the drop across it.
        is_spanned = any(part >= ends for part in self.other_parts)
        drop = _drop(self.point.voltages, ends)
        if is_closed:
            is_our_switch = f"Vamps_Rswitch{branch.name[1:]}" in self.amps
            is_resistive = is_our_switch or (Kind.RESISTOR, ends) in self.added
            return is_resistive or (is_spanned and drop < self.full_scale / 4)
        looks_closed = is_spanned and drop < 1e-5 * self.full_scale
        return not (looks_closed and _drop(self.ideal_voltages, ends) > 1e-2)

    @cached_property
    def amps(self) -> dict[str, float]:
        return {name: abs(float(value or 0)) for name, _, _, value in self.point.currents}

    @cached_property
    def ammeters(self) -> dict[str, str]:
        return ammeters_of_parts(self.expected)

    @cached_property
    def usual_ohms(self) -> float:
        return float(np.median(self.point.circuit.value[self.point.circuit.resistors]))

    @cached_property
    def full_scale(self) -> float:
        return float(np.nanmax(self.point.node_volts) - np.nanmin(self.point.node_volts))

    @cached_property
    def added(self) -> set[tuple[Kind, Ends]]:
        """The deck's branches that could be switches: those with new names, or with a small value."""
        ours = set(self.expected.wiring.names)
        wiring = self.point.circuit.wiring
        return {
            (Kind(branch.kind), _ends(wiring, branch))
            for branch in wiring.branches()
            if branch.name not in ours or branch.value < self.usual_ohms / 2
        }

    @cached_property
    def shorted(self) -> set[Ends]:
        """The pairs of nodes that a short or a source should join."""
        wiring = self.expected.wiring
        branches = list(wiring.branches())
        return {_ends(wiring, branches[index]) for index in self.expected.constraints}

    @cached_property
    def ideal_voltages(self) -> Mapping[str, Number | None]:
        return operating_point(self.expected, "ngspice" if self.expected.in_series else "ideal").voltages


def _ends(wiring: Wiring, branch: Branch) -> Ends:
    return frozenset((wiring.nodes[branch.tail], wiring.nodes[branch.head]))


def _drop(voltages: Mapping[str, Number | None], ends: Ends) -> float:
    volts = [float(voltages.get(node) or 0) for node in ends]
    return max(volts) - min(volts)


def _across_ammeters(deck: EditedDeck, nodes: dict[str, str], wiring: Wiring) -> dict[str, str]:
    """For each new node between a part and a source in series with it, the machine's node beyond."""
    beyond = {}
    for source in deck.branches:
        if source.is_source:
            for near, far in (source.nodes, source.nodes[::-1]):
                if wiring.nodes.find(nodes[near]) is None:
                    beyond[near] = nodes[far]
    return beyond
