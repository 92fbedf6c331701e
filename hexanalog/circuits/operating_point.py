"""What a solver finds: every node's voltage and every branch's current."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Ints, Mask, Number, Numbers, plain_list
from hexanalog.basics.cached import cached_property
from hexanalog.basics.names import NamedValues
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.wiring import Wiring

# A diode's model has a few ohms inside it, whose rounding shows in its current even while it blocks.
NON_LINEAR_NOISE_AMPS = 1e-12
_BRANCHES_AT_ONCE = 16_384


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
    non_linear: Circuit | None = None
    """The circuit with its diodes or bulbs. In `circuit`, each is its resistance at this point."""

    @property
    def voltages(self) -> Mapping[str, Number | None]:
        """Each node's voltage, or None where it floats."""
        return NamedValues(self.circuit.wiring.nodes, self.node_volts)

    @cached_property
    def currents(self) -> tuple[Current, ...]:
        """The current in each resistor, source and short."""
        return tuple(self.each_current())

    def each_current(self) -> Iterator[Current]:
        """The same one by one, since a large board has millions."""
        for _, names, tails, heads, amps in self.current_columns():
            yield from map(Current, names, tails, heads, amps)

    def current_columns(self) -> Iterator[tuple[Ints, list[str], list[str], list[str], list[Number | None]]]:
        """Some closed branches at a time, with their names, tails, heads and amps."""
        wiring = self.circuit.wiring
        closed = np.flatnonzero(self.circuit.closed)
        for some in np.array_split(closed, len(closed) // _BRANCHES_AT_ONCE + 1):
            tails = wiring.nodes.table[wiring.tail[some]].tolist()
            heads = wiring.nodes.table[wiring.head[some]].tolist()
            yield some, wiring.names.take(some), tails, heads, plain_list(self.branch_amps[some])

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
    if amps.dtype != object:  # bincount is quicker, but it can't add Fractions
        leaving = np.bincount(tails, amps, node_count)
        arriving = np.bincount(heads, amps, node_count)
        return np.asarray(leaving - arriving, np.float64)
    net = np.zeros(node_count, dtype=object)
    np.add.at(net, tails, amps)
    np.subtract.at(net, heads, amps)
    return net


def ohms_law(wiring: Wiring, closed: Mask, value: Numbers, volts: Numbers) -> Numbers:
    """Each closed resistor's current, and zero elsewhere. It takes one position, or a row for each."""
    drops = volts.take(wiring.tail, -1) - volts.take(wiring.head, -1)
    amps = np.zeros(drops.shape, drops.dtype)
    return np.asarray(np.divide(drops, value, out=amps, where=closed & wiring.is_resistor))
