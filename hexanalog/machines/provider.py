"""The one interface of whatever gives voltages: a solver, a kit, an edited deck, or a meter's readings."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from hexanalog.basics.arrays import Numbers
from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import listing, quoted
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.operating_point import OperatingPoint
from hexanalog.circuits.reduction import ShortedSupplyError
from hexanalog.games.position import FREE, Position
from hexanalog.machines.machine import Machine, check_same_game
from hexanalog.machines.reading import Reading
from hexanalog.machines.selectors.base import TIE_TOLERANCE


@dataclass(frozen=True)
class VoltageProvider(ABC):
    """Write `operating_point`. `read` then applies the machine's meters and its selector."""

    machine: Machine
    solver: str
    """What a report names as the origin of the voltages."""

    @abstractmethod
    def operating_point(self, position: Position) -> OperatingPoint:
        """Its circuit need not be the machine's own, since nodes and resistors are matched by name."""

    def circuit(self, position: Position) -> Circuit:
        """The machine's own, with perfect parts."""
        return self.machine.circuit(position)

    def read(self, position: Position) -> Reading:
        check_same_game(self.machine.game, position.game, "The machine")
        try:
            point = self.operating_point(position)
        except ShortedSupplyError:
            if not position.winner:
                raise
            return Reading(self.machine, position, self.circuit(position), self.solver)
        signals = self.signals(position, point)
        selection = self.machine.selector.select(position, signals, self.tolerance(point))
        return Reading(self.machine, position, point.circuit, self.solver, point, **vars(selection))

    def tolerance(self, point: OperatingPoint) -> float:
        """Signals this close are tied."""
        return 0.0 if point.exact else TIE_TOLERANCE * full_scale(self.machine, point)

    def signals(self, position: Position, point: OperatingPoint) -> Numbers:
        wiring, (volts, amps) = self.machine.wiring, self.in_machine_order(point)
        if not position.winner and np.count_nonzero(unknown := volts != volts):
            own = point.circuit if point.circuit.wiring is wiring else self.circuit(position)
            volts = np.where(unknown & own.reduction.floating, 0, volts)
        signals = self.machine.meters.signals(wiring, volts, amps, position.mover)
        if not np.count_nonzero(unread := signals != signals):
            return signals
        if not position.winner and (needed := unread & (position.board == FREE)).any():
            nodes = (node for node in self.machine.meters.nodes(wiring, needed) if volts[node] != volts[node])
            raise InputError(
                f"Can't read site {quoted(position.game.site_names[needed.argmax()])}: "
                f"there is no voltage for {listing(wiring.nodes[node] for node in nodes)}."
            )
        return np.where(unread, 0, signals)

    def in_machine_order(self, point: OperatingPoint) -> tuple[Numbers, Numbers]:
        """Volts and amps. A node that the point lacks is unknown, and such a branch carries nothing."""
        wiring, theirs = self.machine.wiring, point.circuit.wiring
        if theirs is wiring:
            return point.node_volts, point.branch_amps
        nodes = (theirs.nodes.find(name) for name in wiring.nodes)
        branches = (theirs.names.find(name) for name in wiring.names)
        return (
            np.append(point.node_volts, np.nan)[[-1 if node is None else node for node in nodes]],
            np.append(point.branch_amps, 0)[[-1 if branch is None else branch for branch in branches]],
        )


def full_scale(machine: Machine, point: OperatingPoint) -> float:
    """Of the signals."""
    amps = point.full_scale_amps if machine.meters.gains[1] else 0.0
    return machine.meters.full_scale(point.circuit.full_scale_volts, amps)
