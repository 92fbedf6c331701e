"""What a solver finds: every node's voltage and every branch's current."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Ints, Number, Numbers, plain
from hexanalog.basics.names import NamedValues
from hexanalog.circuits.circuit import Circuit


class Current(NamedTuple):
    """`amps` is positive from `tail` to `head`, and None inside a loop of shorts."""

    name: str
    tail: str
    head: str
    amps: Number | None


@dataclass(frozen=True, eq=False, repr=False)
class OperatingPoint:
    """Values are floats, or Fractions from the exact solver."""

    circuit: Circuit
    solver: str
    node_volts: Numbers  # NaN where floating
    branch_amps: Numbers  # zero where open, NaN inside a loop of shorts

    @property
    def voltages(self) -> Mapping[str, Number | None]:
        """Each node's voltage, or None where it floats."""
        return NamedValues(self.circuit.wiring.nodes, self.node_volts)

    @cached_property
    def currents(self) -> tuple[Current, ...]:
        """The current in each resistor, source and short."""
        wiring = self.circuit.wiring
        return tuple(
            Current(
                wiring.names[branch],
                wiring.nodes[wiring.tail[branch]],
                wiring.nodes[wiring.head[branch]],
                plain(self.branch_amps[branch]),
            )
            for branch in np.flatnonzero(self.circuit.closed).tolist()
        )

    @property
    def exact(self) -> bool:
        return bool(self.node_volts.dtype == object)

    @cached_property
    def full_scale_amps(self) -> float:
        amps = np.abs(self.branch_amps[self.circuit.resistors])
        return self.circuit.full_scale_amps(float(amps.max(initial=0)))

    def __repr__(self) -> str:
        return f"<OperatingPoint by {self.solver}: {self.voltages!r}>"


def outflow(node_count: int, tails: Ints, heads: Ints, amps: Numbers) -> Numbers:
    """The net current that leaves each node through these branches."""
    if amps.dtype != object:
        return np.asarray(
            np.bincount(tails, amps, node_count) - np.bincount(heads, amps, node_count), np.float64
        )
    net = np.zeros(node_count, dtype=object)
    np.add.at(net, tails, amps)
    np.subtract.at(net, heads, amps)
    return net
