"""Which strips a kit's wires join, and what is on each."""

from collections.abc import Iterable

import numpy as np

from hexanalog.basics.connectivity import components
from hexanalog.hardware.breadboard import Hole, Strip
from hexanalog.hardware.kit import Kit, PlacedPart


class JoinedStrips:
    def __init__(self, wires: Iterable[PlacedPart]) -> None:
        pairs = [(wire.start.strip, wire.end.strip) for wire in wires]
        strips = list(dict.fromkeys(strip for pair in pairs for strip in pair))
        number = {strip: index for index, strip in enumerate(strips)}
        ends = np.array([(number[one], number[other]) for one, other in pairs], int).reshape(-1, 2)
        least: list[int] = components(len(strips), ends[:, 0], ends[:, 1]).tolist()
        self._first = {strip: strips[first] for strip, first in zip(strips, least, strict=True)}

    def at(self, hole: Hole) -> Strip:
        """The strip that stands for all that the wires join this hole to."""
        return self._first.get(hole.strip, hole.strip)


def strip_nodes(kit: Kit) -> dict[Strip, str]:
    """The node on each strip in use."""
    return _spread(kit, {hole: node for node, hole in kit.probes.items()})


def strip_signals(kit: Kit) -> dict[Strip, str]:
    """The net on each strip of a device's, unless that net is a node."""
    named = {}
    for placed in kit.devices:
        device = kit.netlist.devices[placed.name]
        if not device.type.is_reversible:
            for net, hole in zip(device.nets, kit.pin_holes(placed).values(), strict=True):
                if net not in kit.netlist.node_on:
                    named[hole] = net
    return _spread(kit, named)


def _spread(kit: Kit, named: dict[Hole, str]) -> dict[Strip, str]:
    """Along the fixed wires. One that a move puts in or takes out joins two nets, so it is left out."""
    moved = {branch.name for branch in kit.by_hand.branches}
    joined = JoinedStrips(wire for wire in kit.of_kind("wire") if wire.name not in moved)
    name_at = {joined.at(hole): name for hole, name in named.items()}
    holes = [*(hole for wire in kit.of_kind("wire") for hole in wire.holes), *named]
    return {hole.strip: name_at[joined.at(hole)] for hole in holes if joined.at(hole) in name_at}
