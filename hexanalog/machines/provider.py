"""The one interface of whatever gives voltages: a solver, a kit, an edited deck, or a meter's readings."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from hexanalog.basics.arrays import Mask, Numbers
from hexanalog.basics.errors import InputError
from hexanalog.basics.names import Names
from hexanalog.basics.phrases import listing, quoted
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.operating_point import NON_LINEAR_NOISE_AMPS, OperatingPoint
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
        return self.reading_of(position, self.point_unless_won(position))

    def reading_of(self, position: Position, point: OperatingPoint | None) -> Reading:
        if point is None:
            return Reading(self.machine, position, self.circuit(position), self.solver)
        signals = self.signals(position, point)
        selection = self.machine.selector.select(position, signals, self.tolerance(point))
        circuit = point.non_linear or point.circuit
        return Reading(self.machine, position, circuit, self.solver, point, **vars(selection))

    def point_unless_won(self, position: Position) -> OperatingPoint | None:
        """None if a win has shorted the supply."""
        try:
            return self.operating_point(position)
        except ShortedSupplyError:
            if not position.winner:
                raise
            return None

    def tolerance(self, point: OperatingPoint) -> float:
        """Signals this close are tied."""
        return 0.0 if point.exact else tie_tolerance(self.machine, point)

    def signals(self, position: Position, point: OperatingPoint) -> Numbers:
        """A node that floats reads 0 V. Any other that a free site's meter needs must have a voltage."""
        wiring = self.machine.wiring
        volts, amps = self.in_machine_order(point)
        signals = self.machine.meters.signals(wiring, volts, amps, position.mover)
        if not _is_nan(signals).any():
            return signals
        if not position.winner:
            own = point.circuit if point.circuit.wiring is wiring else self.circuit(position)
            volts = np.where(_is_nan(volts) & own.reduction.floating, 0, volts)
            signals = self.machine.meters.signals(wiring, volts, amps, position.mover)
            self._refuse_unread(_is_nan(signals) & (position.board == FREE), volts)
        return np.where(_is_nan(signals), 0, signals)

    def in_machine_order(self, point: OperatingPoint) -> tuple[Numbers, Numbers]:
        """Volts and amps. A node that the point lacks is unknown, and such a branch carries nothing."""
        wiring = self.machine.wiring
        theirs = point.circuit.wiring
        if theirs is wiring:
            return point.node_volts, point.branch_amps
        volts = by_name(wiring.nodes, theirs.nodes, point.node_volts, absent=np.nan)
        return volts, by_name(wiring.names, theirs.names, point.branch_amps, absent=0)

    def _refuse_unread(self, sites: Mask, volts: Numbers) -> None:
        if not sites.any():
            return
        wiring = self.machine.wiring
        nodes = self.machine.meters.nodes(wiring, sites)
        raise InputError(
            f"Can't read site {quoted(self.machine.game.site_names[sites.argmax()])}: "
            f"there is no voltage for {listing(wiring.nodes.take(nodes[_is_nan(volts[nodes])]))}."
        )


def _is_nan(values: Numbers) -> Mask:
    """np.isnan takes no Fractions."""
    return np.asarray(values != values)


def by_name(wanted: Names, names: Names, values: Numbers, absent: float) -> Numbers:
    places = (names.find(name) for name in wanted)
    return np.append(values, absent)[[-1 if place is None else place for place in places]]


def tie_tolerance(machine: Machine, point: OperatingPoint) -> float:
    """Signals this close differ only by a float solver's rounding."""
    tolerance = TIE_TOLERANCE * full_scale(machine, point)
    if machine.is_linear:
        return tolerance
    # Where every diode blocks, the greatest current is itself little more than noise.
    return max(tolerance, machine.meters.per_amp(point.circuit.full_scale_volts) * NON_LINEAR_NOISE_AMPS)


def full_scale(machine: Machine, point: OperatingPoint) -> float:
    """Of the signals."""
    amps = point.full_scale_amps if machine.meters.reads_currents else 0.0
    return machine.meters.full_scale(point.circuit.full_scale_volts, amps)
