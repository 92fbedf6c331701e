"""A wiring as it is with real parts: their values, their switches and their pull-ups."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.basics.names import Names
from hexanalog.circuits.catalogue.non_linear import BULB
from hexanalog.circuits.catalogue.part_type import PartType
from hexanalog.circuits.wiring import ALWAYS, FIXED, Kind, Wiring
from hexanalog.hardware.real.flaws import Flaws
from hexanalog.machines.machine import Machine


class FlawedWiring:
    """It has the perfect wiring's nodes and branches in their order, and then any pull-ups.

    Args:
        perfect: The machine's own wiring, or its kit's.
        machine: Errors are drawn for its branches, so a kit's resistors get the same.
        flaws: What is wrong with the parts.
    """

    def __init__(self, perfect: Wiring, machine: Machine, flaws: Flaws) -> None:
        self._perfect = perfect
        self._machine = machine.wiring
        self._own_parts = machine.design.in_series
        self._flaws = flaws
        self._has_switch = _has_switch(perfect, flaws)
        self.wiring = perfect
        if flaws.switch or flaws.contact:
            names = Names(len(perfect.kind), partial(_resistive_name, perfect))
            self.wiring = perfect.with_resistive_shorts(names)
        if flaws.pull_ups:
            self.wiring = _with_pull_ups(self.wiring, flaws.pull_ups)

    def values(self, builds: range) -> Floats:
        """For each build, each branch's volts or its linear ohms."""
        perfect = self._perfect
        flaws = self._flaws
        drawn_branches = len(self._machine.kind)
        values = np.tile(self.wiring.value, (len(builds), 1))
        own = values[:, : len(perfect.kind)]
        if flaws.tolerance:
            # In place, since a study spends most of its time on these arrays.
            factors = flaws.resistor_errors(builds, drawn_branches).take(self._machine_branches(), axis=1)
            factors *= perfect.is_resistor
            factors += 1
            own *= factors
        added = self._has_switch * (flaws.switch.ohms if flaws.switch else 0.0)
        if flaws.contact:
            leads = flaws.contact_ohms(builds, drawn_branches)[:, self._machine_branches()]
            added = leads * ~perfect.is_source + added
        if flaws.switch or flaws.contact:
            own += added
        return values

    def in_machine_order(self, values: Floats) -> Floats:
        """Each row of `values`, for the machine's own branches."""
        places = np.empty(len(self._machine.kind), np.intp)
        places[self._machine.is_source] = self._perfect.supply
        places[self._machine_branches()] = np.arange(len(self._perfect.kind))
        return values[:, places]

    def non_linear_parts(self) -> dict[int, tuple[PartType, ...]]:
        """Those in series with each branch that has any."""
        parts: dict[int, tuple[PartType, ...]] = {}
        if self._flaws.bulbs:
            parts = dict.fromkeys(np.flatnonzero(self._perfect.is_resistor).tolist(), (BULB,))
        parts |= self._own_parts
        switch = self._flaws.switch
        if switch and switch.non_linear_part:
            for branch in np.flatnonzero(self._has_switch).tolist():
                parts[branch] = (*parts.get(branch, ()), switch.non_linear_part)
        return parts

    def _machine_branches(self) -> Ints:
        """For each perfect branch, the machine's that it stands for.

        A kit starts with its supply and any series resistor, which both stand for the machine's supply.
        """
        if self._perfect is self._machine:
            return np.arange(len(self._machine.kind))
        shared = np.flatnonzero(~self._machine.is_source)
        before = np.full(len(self._perfect.kind) - len(shared), self._machine.supply)
        return np.concatenate([before, shared])


def with_resistors(
    wiring: Wiring, names: Sequence[str], tails: Sequence[int] | int, heads: Sequence[int] | int, ohms: float
) -> Wiring:
    """The wiring with more resistors at its end, which no move switches."""

    def longer(column: np.ndarray, more: object) -> np.ndarray:
        return np.concatenate([column, np.full((len(names), *column.shape[1:]), more, column.dtype)])

    return replace(
        wiring,
        names=wiring.names.followed_by(names),
        kind=longer(wiring.kind, Kind.RESISTOR),
        tail=longer(wiring.tail, tails),
        head=longer(wiring.head, heads),
        value=longer(wiring.value, ohms),
        sites=longer(wiring.sites, FIXED),
        closed_in=longer(wiring.closed_in, ALWAYS),
    )


def _has_switch(wiring: Wiring, flaws: Flaws) -> Mask:
    if flaws.switch and flaws.switch.also_cuts:
        return wiring.is_short | (wiring.is_resistor & ~wiring.fixed)
    return wiring.is_short


def _with_pull_ups(wiring: Wiring, ohms: float) -> Wiring:
    high_rail = next(iter(wiring.rails))
    nodes = [node for node in range(len(wiring.nodes)) if node not in wiring.rails]
    return with_resistors(wiring, [f"Rup_{wiring.nodes[node]}" for node in nodes], high_rail, nodes, ohms)


def _resistive_name(wiring: Wiring, branch: int) -> str:
    name = wiring.names[branch]
    return f"Rswitch{name[1:]}" if wiring.kind[branch] == Kind.SHORT else name
