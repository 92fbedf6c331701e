"""A machine's meters as SPICE expressions in a board's nodes and ammeters."""

import numpy as np

from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.deck import ammeter_name
from hexanalog.circuits.spice_names import spice_names
from hexanalog.machines.machine import Machine
from hexanalog.machines.meters import CURRENT, DROP, VOLTAGE


class Amplifiers:
    """Every signal comes out in volts, so a current counts as its drop in `sense_ohms`."""

    def __init__(self, machine: Machine, mover: int, board: Circuit, sense_ohms: float) -> None:
        self._machine = machine
        self._weights = machine.meters.weights[mover]
        self._board = board
        self._names = spice_names(board.wiring)
        self._volts_per_amp = sense_ohms if machine.meters.unit == "A" else 1.0
        per_supply_volt = machine.meters.full_scale(1, self._volts_per_amp / sense_ohms) or 1.0
        self.scale = per_supply_volt * board.full_scale_volts
        """The size of a typical signal."""

    def signal(self, site: int) -> str:
        meters = self._machine.meters
        terms = []
        for term in np.flatnonzero(meters.site == site):
            weight = float(self._weights[term])
            quantity = self._quantity(int(meters.quantity[term]), int(meters.at[term]))
            if weight and quantity:
                terms.append(_times(weight, quantity))
        return " + ".join(terms) or "0"

    def reach(self) -> str:
        """A bound on every signal: no node lies outside the rails, and no branch outdraws the supplies."""
        high, *_, low = (f"v({self._names.nodes[rail]})" for rail in self._board.wiring.rails)
        supplies = " + ".join(f"abs(i({self._names.branches[source]}))" for source in self._board.sources)
        bounds = {
            VOLTAGE: f"max(abs({high}), abs({low}))",
            DROP: f"abs({high} - {low})",
            CURRENT: _times(self._volts_per_amp, f"({supplies})"),
        }
        meters = self._machine.meters
        terms = []
        for quantity, bound in bounds.items():
            weight_by_site = np.bincount(meters.site, np.abs(self._weights) * (meters.quantity == quantity))
            if weight_by_site.max():
                terms.append(_times(float(weight_by_site.max()), bound))
        return " + ".join(terms) or "1"

    def _quantity(self, quantity: int, at: int) -> str | None:
        """None where it is always zero."""
        wiring = self._machine.wiring
        if quantity == VOLTAGE:
            return self._from_ground(at)
        if quantity == DROP:
            return f"abs({self._volts(wiring.tail[at])} - {self._volts(wiring.head[at])})"
        return self._current(wiring.names[at])

    def _from_ground(self, node: int) -> str | None:
        """A kit has one supply, so the machine's ground may lie part of the way up it."""
        wiring = self._machine.wiring
        if node == wiring.ground:
            return None
        board = self._board.wiring
        share = self._machine.zero_share
        if share and board.nodes[board.ground] != wiring.nodes[wiring.ground]:
            return f"({self._volts(node)} - {share!r} * {self._volts(wiring.tail[wiring.supply])})"
        return self._volts(node)

    def _current(self, name: str) -> str | None:
        board = self._board
        branch = board.wiring.names.find(name)
        if branch is None or not board.closed[branch] or board.reduction.idle[board.wiring.tail[branch]]:
            return None
        return _times(self._volts_per_amp, f"abs(i({ammeter_name(self._names.branches[branch])}))")

    def _volts(self, machine_node: int) -> str:
        node = self._board.wiring.nodes.find(self._machine.wiring.nodes[machine_node])
        if node is None or self._board.reduction.idle[node]:
            return "0"
        return f"v({self._names.nodes[node]})"


def _times(factor: float, expression: str) -> str:
    return expression if factor == 1 else f"{factor!r} * {expression}"
