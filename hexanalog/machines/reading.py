"""Everything that a machine shows for one position."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from hexanalog.basics.arrays import Floats, Number, plain
from hexanalog.basics.cached import cached_property
from hexanalog.basics.display import Drawable
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.operating_point import Current, OperatingPoint
from hexanalog.games.position import Position
from hexanalog.machines.machine import Machine
from hexanalog.machines.meters import VOLTAGE
from hexanalog.machines.selectors.base import TIE_TOLERANCE, Selection


@dataclass(frozen=True, eq=False, repr=False)
class Reading(Selection, Drawable):
    """The meters and the selector's answer. Values are floats, or Fractions from the exact solver."""

    machine: Machine
    position: Position
    circuit: Circuit
    solver: str
    point: OperatingPoint | None = None
    """None once Short has won, since the supply is then shorted and nothing is solved."""
    has_bulbs: bool = False

    @property
    def supply_current(self) -> Number | None:
        """The amps that leave the positive terminal. A kit or a deck may have its own name for that."""
        wiring, sources, (high, low) = self.circuit.wiring, self.circuit.sources.tolist(), self.machine.rails
        at_high = [b for b in sources if high in (wiring.nodes[wiring.tail[b]], wiring.nodes[wiring.head[b]])]
        spans_the_rails = len(self.machine.wiring.rails) == 2 or wiring.nodes[wiring.ground] == low
        if self.point is None or len(found := at_high or sources[:2] * spans_the_rails) != 1:
            return None
        is_reversed = wiring.nodes[wiring.head[found[0]]] == high or wiring.tail[found[0]] == wiring.ground
        return plain(self.point.branch_amps[found[0]] * (1 if is_reversed else -1))

    @property
    def voltages(self) -> Mapping[str, Number | None]:
        """Each node's voltage, or None where it floats."""
        return self.point.voltages if self.point else {}

    @property
    def currents(self) -> tuple[Current, ...]:
        """The current in each resistor, source and short."""
        return self.point.currents if self.point else ()

    @property
    def power(self) -> Number | None:
        """The watts that the sources deliver."""
        if self.point is None:
            return None
        wiring, sources, volts = self.circuit.wiring, self.circuit.sources, self.point.node_volts
        rises = volts[wiring.head[sources]] - volts[wiring.tail[sources]]
        return plain((rises * self.point.branch_amps[sources]).sum())

    @property
    def resistance(self) -> Number | None:
        """The effective ohms from rail to rail: zero once Short has won, infinite once Cut has."""
        if self.point is None:
            return Fraction(0) if self.solver == "exact" else 0.0
        if self.supply_current is None:
            return None
        noise = 0.0 if self.point.exact else TIE_TOLERANCE * self.point.full_scale_amps
        if -noise <= self.supply_current <= noise:
            return math.inf
        high, low = (self.voltages[rail] or 0 for rail in self.machine.rails)
        return plain((high - low) / self.supply_current)

    @property
    def fractions(self) -> list[Fraction]:
        """Every exact voltage and signal."""
        return [
            each for each in (*self.voltages.values(), *self.signals.values()) if isinstance(each, Fraction)
        ]

    @cached_property
    def voltage_range(self) -> tuple[float, float]:
        """From the lowest rail to the highest, centred on zero if there are both signs."""
        return _range(self.point.node_volts.astype(np.float64) if self.point else np.zeros(1))

    @cached_property
    def signal_range(self) -> tuple[float, float]:
        if self.machine.meters.plain == VOLTAGE:
            return self.voltage_range
        return _range(np.array([0, *self.signals.values()], np.float64))

    def __repr__(self) -> str:
        position = self.position
        answer = (
            f"{position.winner} has won" if self.move is None else f"{position.to_play} plays {self.move}"
        )
        return f"<Reading of {position} by {self.solver}: {answer}>"


def _range(values: Floats) -> tuple[float, float]:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    reach = float(f"{max(-low, high):.9g}") or 1.0
    return -reach if low < -1e-6 * reach else 0.0, reach
