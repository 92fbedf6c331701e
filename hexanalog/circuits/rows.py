"""A machine's circuit in many positions at once, as arrays with a row for each position.

On a small board, a call of numpy costs more than its arithmetic. Asking each `Circuit` in turn what floats
and what SPICE gets would then take nearly as long as ngspice does.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.basics.cached import cached_property
from hexanalog.basics.connectivity import components_by_row
from hexanalog.circuits.catalogue.part_type import PartType
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.loop_rows import closing_by_row
from hexanalog.circuits.operating_point import outflow
from hexanalog.circuits.wiring import Wiring


@dataclass(frozen=True, eq=False, repr=False)
class CircuitRows:
    """What a `Circuit` and its reduction tell of one position, for many. Sets of branches or nodes are masks.

    As in every machine, each source runs from a rail to ground and has no switch, so nothing flows where a
    node floats. Only the values of plain resistors may differ from row to row.
    """

    wiring: Wiring
    closed: Mask
    value: Floats
    in_series: Mapping[int, tuple[PartType, ...]]

    def __len__(self) -> int:
        return len(self.closed)

    def circuit(self, row: int) -> Circuit:
        return Circuit(self.wiring, self.closed[row], self.value[row], in_series=self.in_series)

    def only(self, rows: Mask) -> Self:
        return replace(self, closed=self.closed[rows], value=self.value[rows])

    def with_parts_as_resistors(self, value: Floats) -> Self:
        return replace(self, value=value, in_series={})

    @cached_property
    def full_scale_volts(self) -> float:
        return self.circuit(0).full_scale_volts

    @cached_property
    def resistors(self) -> Mask:
        return self.closed & self.wiring.is_resistor

    @cached_property
    def ohms_range(self) -> tuple[Floats, Floats]:
        ohms = np.abs(self.value)
        least = ohms.min(axis=1, where=self.resistors, initial=np.inf)
        most = ohms.max(axis=1, where=self.resistors, initial=0)
        has_resistors = self.resistors.any(axis=1)
        return np.where(has_resistors, least, 1.0), np.where(has_resistors, most, 1.0)

    @cached_property
    def floating(self) -> Mask:
        return self.cut_off(self.closed)

    def cut_off(self, branches: Mask) -> Mask:
        """The nodes that these branches don't join to ground."""
        groups = self._groups(branches)
        return np.asarray(groups != groups[:, [self.wiring.ground]])

    @cached_property
    def joins_rails(self) -> Mask:
        """Whether a row's shorts join two rails, of which ground is one."""
        groups = self._groups(self.closed & self.wiring.is_short)
        rail_groups = np.sort(groups[:, list(self.wiring.rails)], axis=1)
        return np.asarray((rail_groups[:, 1:] == rail_groups[:, :-1]).any(axis=1))

    @cached_property
    def shorts_supply(self) -> Mask:
        """Such a row has no operating point, so no solver may get it."""
        is_shorted = np.zeros(len(self), bool)
        for row in np.flatnonzero(self.joins_rails).tolist():
            is_shorted[row] = self.circuit(row).shorts_supply
        return is_shorted

    @cached_property
    def simulated(self) -> Mask:
        floats = self.floating[:, self.wiring.tail]
        return np.asarray(self.closed & ~floats & ~closing_by_row(self.wiring, self.closed))

    def outflow(self, amps: Floats) -> Floats:
        """The net current that leaves each node. The rows are summed as one circuit, side by side."""
        node_count = len(self.wiring.nodes)
        first_nodes = node_count * np.arange(len(self))[:, None]
        tails = (first_nodes + self.wiring.tail).ravel()
        heads = (first_nodes + self.wiring.head).ravel()
        return outflow(len(self) * node_count, tails, heads, amps.ravel()).reshape(len(self), node_count)

    def _groups(self, branches: Mask) -> Ints:
        return components_by_row(len(self.wiring.nodes), self.wiring.tail, self.wiring.head, branches)


class PointRows(NamedTuple):
    """The operating point of each row. A node that floats has 0 V."""

    circuits: CircuitRows
    node_volts: Floats
    branch_amps: Floats

    @property
    def full_scale_amps(self) -> Floats:
        least, most = self.circuits.ohms_range
        nominal = self.circuits.full_scale_volts / most
        greatest = np.abs(self.branch_amps).max(axis=1, where=self.circuits.resistors, initial=0)
        are_equal = np.isclose(least, most, rtol=1e-9, atol=0)
        return np.where(are_equal, nominal, np.maximum(nominal, greatest))
