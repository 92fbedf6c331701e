"""A whole netlist on breadboards: the network, and then any devices."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from hexanalog.circuits.catalogue.chips import NANO
from hexanalog.circuits.netlist import Netlist
from hexanalog.games.base import Game
from hexanalog.hardware.breadboard import Hole
from hexanalog.hardware.by_hand import HandWiring
from hexanalog.hardware.kit import Moves, PlacedPart
from hexanalog.hardware.layout.devices import DeviceBoards, Wire
from hexanalog.hardware.layout.wires import NetworkLayout, lay_out_network
from hexanalog.hardware.packages import usb_holes


class Layout(NamedTuple):
    """The board before any move. The fields are as in a Kit, except that the supply is apart."""

    parts: tuple[PlacedPart, ...]
    supply: PlacedPart
    devices: tuple[PlacedPart, ...]
    moves: Moves
    probes: dict[str, Hole]


def lay_out(netlist: Netlist, game: Game) -> Layout:
    network = lay_out_network(HandWiring(netlist), game)
    boards = DeviceBoards(netlist, first_board=_last_board(network) + 1)
    device_wires = boards.wires(network.device_holes)
    feeds = set(network.feeds)
    for rail in boards.rails.values():
        feeds.update(rail.feeds())

    numbers = count(1)

    def numbered(wires: list[Wire]) -> Iterator[PlacedPart]:
        return (PlacedPart(f"W{next(numbers)}", "wire", 0.0, *wire) for wire in wires)

    parts = (
        *numbered(sorted(feeds)),
        *network.resistors,
        *numbered(network.wires),
        *network.link_wires,
        *numbered(device_wires),
    )
    supply_holes = network.supply_holes
    for device in boards.parts:
        if device.kind == NANO.name:
            supply_holes = usb_holes(device.start)
    supply = PlacedPart(netlist.supply.name, "supply", 0.0, *supply_holes)
    return Layout(parts, supply, tuple(boards.parts), network.moves, network.probes)


def _last_board(network: NetworkLayout) -> int:
    moved = [change.part for changes in network.moves.values() for change in changes]
    holes = [hole for part in (*network.resistors, *moved) for hole in part.holes]
    holes += [hole for wire in (*network.feeds, *network.wires) for hole in wire]
    holes += [*network.probes.values(), *network.device_holes.values()]
    return max(hole.board for hole in holes)
