"""What a meter should show on a kit."""

from collections.abc import Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats, Number
from hexanalog.basics.errors import expect
from hexanalog.games.position import Position
from hexanalog.hardware.breadboard import Hole
from hexanalog.hardware.kit import PLACED_KINDS, Kit, PlacedPart
from hexanalog.hardware.network import Network
from hexanalog.solvers.registry import operating_point

# What a meter may be off by, as a share of the supply.
_METER_ERROR = 1e-3


class Probe(NamedTuple):
    """Volts against the supply's minus lead, and their band on a sound board. None where the node floats."""

    node: str
    hole: Hole
    volts: float | None
    low: float | None
    high: float | None


def node_network(kit: Kit, position: Position) -> Network:
    """The kit with each node shrunk to its probe's strip. It is far quicker to solve than every strip."""
    probes = list(kit.probes.values())
    in_place = compress(kit.netlist.branches, kit.netlist.wiring.closed_by(position.board).tolist())
    parts = [
        PlacedPart(
            branch.name, PLACED_KINDS[branch.kind], branch.value, probes[branch.tail], probes[branch.head]
        )
        for branch in in_place
    ]
    return Network(parts, probes, kit.supply)


def band(kit: Kit, network: Network) -> tuple[Floats, Floats]:
    """How far below and above its value each probe may read, with every resistor at its worst."""
    share = kit.tolerance / (1 - kit.tolerance)
    first_order = np.abs(network.sensitivity(part.name for part in kit.of_kind("resistor"))).sum(axis=1)
    reach = first_order * share + (share**2 / 2 + _METER_ERROR) * kit.supply
    return reach + network.loading, reach


def expected_readings(kit: Kit, position: Position, solver: str = "auto") -> list[Probe]:
    """Say what a meter should show on a kit, once it is in some position.

    Args:
        kit: A kit, from `build` or `open_kit`.
        position: The position, as `position` gives it.
        solver: `"ngspice"`, `"ideal"`, `"exact"`, or `"auto"` to choose one.

    Returns:
        For each node: its `hole`, its `volts`, and their band from `low` to `high`.

    Examples:
        >>> kit = ha.build(ha.position("birdcage:2"))
        >>> {each.node: each.volts for each in ha.expected_readings(kit, kit.position)}["a2"]
        1.25
    """
    expect(kit, Kit, "a kit, such as ha.open_kit('kit')")
    kit.changes(position)  # refuses a position that the kit can't reach
    return banded(kit, position, operating_point(kit.bench.circuit(position), solver).voltages)


def banded(kit: Kit, position: Position, solved: Mapping[str, Number | None]) -> list[Probe]:
    below, above = band(kit, node_network(kit, position))
    probes = []
    for (node, hole), down, up in zip(kit.probes.items(), below.tolist(), above.tolist(), strict=True):
        if (volts := solved[node]) is None:
            probes.append(Probe(node, hole, None, None, None))
        else:
            # Rounded, so that the files don't depend on a solver's last digits.
            volts = round(float(volts), 10) + 0.0
            probes.append(Probe(node, hole, volts, round(volts - down, 6), round(volts + up, 6)))
    return probes
