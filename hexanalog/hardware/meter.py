"""The machine's move on a kit: from perfect parts, or from a meter's readings."""

from collections.abc import Mapping

import numpy as np

from hexanalog.circuits.wiring import FIXED
from hexanalog.games.position import FREE, Position
from hexanalog.hardware.kit import Kit
from hexanalog.machines.base import Selection
from hexanalog.machines.measured import select
from hexanalog.machines.read import reading_from
from hexanalog.machines.reading import Reading
from hexanalog.machines.registry import machine_for
from hexanalog.solvers.registry import operating_point


def nodes_to_read(kit: Kit, position: Position) -> list[str]:
    """The nodes that the selector needs. Of those that moves have joined, one stands for all."""
    wiring, circuit = kit.bench.wiring, kit.bench.circuit(position)
    free = (wiring.site != FIXED) & (position.board[wiring.site] == FREE)
    ends = np.unique([wiring.tail[free], wiring.head[free]])
    same = _joined(kit, position)
    needed = dict.fromkeys(same[node] for node in ends.tolist() if not circuit.reduction.floating[node])
    return [wiring.nodes[node] for node in needed if node not in (kit.bench.plus, kit.bench.minus)]


def selection_from(kit: Kit, position: Position, volts: Mapping[str, float]) -> Selection:
    """Raises InputError if a reading that it needs is missing."""
    bench, same = kit.bench, _joined(kit, position)
    names = list(bench.wiring.nodes)
    by_group = {bench.minus: 0.0} | {
        same[node]: volts[name] for node, name in enumerate(names) if name in volts
    }
    known = {
        name: volts.get(name, by_group.get(same[node]))
        for name, node in zip(machine_for(bench.game).wiring.nodes, bench.machine_nodes.tolist(), strict=True)
        if node >= 0
    }
    return select(position, known, ohms=bench.ohms, parts=dict(bench.parts))


def read_kit(kit: Kit, position: Position, solver: str = "auto") -> Reading:
    """The reading that perfect parts give, in volts against the supply's minus lead."""
    bench, machine = kit.bench, machine_for(position.game)
    point = operating_point(bench.circuit(position), solver)
    amps = np.zeros(len(machine.wiring.names), dtype=point.branch_amps.dtype)
    amps[bench.machine_branches] = point.branch_amps[-len(bench.machine_branches) :]
    amps[0] = point.branch_amps[0]
    return reading_from(position, point, amps)


def _joined(kit: Kit, position: Position) -> list[int]:
    """For each node, the one that stands for all that shorts join it to: a rail, or else the first."""
    group = kit.bench.groups(position)
    rails = {group[rail]: rail for rail in (kit.bench.plus, kit.bench.minus)}
    return [rails.get(least, least) for least in group]
