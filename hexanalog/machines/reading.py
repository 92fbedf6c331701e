"""Everything that a machine shows for one position."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from hexanalog.basics.arrays import Number, plain
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.operating_point import Current, OperatingPoint
from hexanalog.games.position import Position
from hexanalog.machines.base import TIE_TOLERANCE, Selection
from hexanalog.machines.registry import machine_for


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Reading(Selection):
    """The meters and the selector's answer. Values are floats, or Fractions from the exact solver."""

    position: Position
    circuit: Circuit
    solver: str
    point: OperatingPoint | None
    """None once Short has won, since the supply is then shorted and nothing is solved."""
    supply_current: Number | None
    """The amps that leave the positive terminal."""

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
        high, low = machine_for(self.position.game).rails
        return plain((self.point.node_volts[high] - self.point.node_volts[low]) / self.supply_current)

    def __repr__(self) -> str:
        answer = (
            f"{self.position.winner} has won"
            if self.move is None
            else f"{self.position.to_play} plays {self.move}"
        )
        return f"<Reading of {self.position} by {self.solver}: {answer}>"

    def _repr_svg_(self) -> str | None:
        from hexanalog.views.pictures import notebook_svg

        return notebook_svg(self)
