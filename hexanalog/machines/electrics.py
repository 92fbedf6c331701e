"""The voltages and the supply's current for many boards, which a batch works out only if it is asked."""

from collections.abc import Iterable
from typing import Self

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.basics.compiled import compiled
from hexanalog.basics.connectivity import join_edges, root_of
from hexanalog.circuits.wiring import Wiring
from hexanalog.machines.reading import Reading
from hexanalog.machines.selectors.base import Electrics
from hexanalog.solvers.batch.solver import MAX_BATCH_NODES, BatchSolver, against_ground, values_by_board

# Past this ratio of resistances, a current taken from two voltages would lose digits that decide ties.
WIDEST_RATIO = 1e4


class ElectricsKernel:
    """For a linear wiring with these values. The `varied` branches have their own on each board."""

    def __init__(self, wiring: Wiring, value: Floats, varied: Ints) -> None:
        self._wiring = wiring
        self._value = value
        self._varied = varied
        probes = against_ground(wiring, np.arange(len(wiring.nodes)))
        self._solver = BatchSolver(wiring, value, probes, varied)

    @classmethod
    def if_it_suits(cls, wiring: Wiring, value: Floats) -> Self | None:
        ohms = value[wiring.is_resistor]
        is_precise = not len(ohms) or ohms.max() <= WIDEST_RATIO * ohms.min()
        if is_precise and len(wiring.nodes) <= MAX_BATCH_NODES:
            return cls(wiring, value, np.zeros(0, np.intp))
        return None

    def solve(self, boards: Ints, own_ohms: Floats | None) -> Electrics:
        wiring = self._wiring
        volts = np.empty((len(boards), len(wiring.nodes)))
        self._solver.solve(boards, volts, own_ohms)
        values = values_by_board(self._value, self._varied, own_ohms)

        amps = np.empty(len(boards))
        ends = np.column_stack([wiring.tail, wiring.head]).astype(np.intp)
        rails = np.array(list(wiring.rails), np.intp)
        closed = wiring.closed_by(boards)
        shorts = closed & wiring.is_short
        resistors = closed & wiring.is_resistor
        compiled(_finish)(ends, shorts, resistors, rails, values, volts, amps)
        return Electrics(volts, amps)


def electrics_of(readings: Iterable[Reading], count: int, nodes: int) -> Electrics:
    found = Electrics(np.full((count, nodes), np.nan), np.full(count, np.nan))
    for row, reading in enumerate(readings):
        if reading.point:
            found.voltages[row] = reading.point.node_volts
        if reading.supply_current is not None:
            found.supply_current[row] = reading.supply_current
    return found


def _finish(
    ends: Ints, shorts: Mask, resistors: Mask, rails: Ints, values: Floats, volts: Floats, amps: Floats
) -> None:
    """Fill in `amps`, and put NaN in `volts` where a node floats. Written to be compiled.

    The supply's current is what the resistors carry away from all the nodes that shorts join to the highest
    rail, which is the first. If shorts join two rails, the board has no solution, and all is NaN.
    """
    nodes = volts.shape[1]
    group = np.empty(nodes, np.intp)  # a union-find forest
    for row in range(len(volts)):
        group[:] = np.arange(nodes)
        join_edges(group, ends, shorts[row])
        if _joins_rails(group, rails):
            volts[row] = np.nan
            amps[row] = np.nan
            continue
        ohms = values[min(row, len(values) - 1)]
        amps[row] = _current_out_of(group, rails[0], ends, resistors[row], ohms, volts[row])

        join_edges(group, ends, resistors[row])
        if not _reaches_another_rail(group, rails):
            amps[row] = 0  # exactly, where the sum has rounding in it
        for rail in rails:
            group[root_of(group, rail)] = root_of(group, rails[0])
        for node in range(nodes):
            if root_of(group, node) != root_of(group, rails[0]):
                volts[row, node] = np.nan


def _current_out_of(
    group: Ints, rail: int, ends: Ints, resistors: Mask, ohms: Floats, volts: Floats
) -> float:
    fed = root_of(group, rail)
    total = 0.0
    for branch in range(len(ends)):
        if resistors[branch]:
            tail = ends[branch, 0]
            head = ends[branch, 1]
            leaves = int(root_of(group, tail) == fed) - int(root_of(group, head) == fed)
            total += leaves * (volts[tail] - volts[head]) / ohms[branch]
    return total


def _joins_rails(group: Ints, rails: Ints) -> bool:
    for one in range(len(rails)):
        for other in range(one):
            if root_of(group, rails[one]) == root_of(group, rails[other]):
                return True
    return False


def _reaches_another_rail(group: Ints, rails: Ints) -> bool:
    reached = 0
    for rail in rails[1:]:
        reached += root_of(group, rail) == root_of(group, rails[0])
    return reached > 0
