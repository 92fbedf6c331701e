"""The controller's parts on breadboards of their own, below the network's, and the wires to them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, pairwise

from hexanalog.circuits.netlist import Netlist
from hexanalog.hardware.breadboard import RAIL_HOLES, Hole, Strip
from hexanalog.hardware.controller.design import LAMP_LINE, Controller, Device, Net
from hexanalog.hardware.controller.devices import DRIVER, LED, MODELS, MULTIPLEXER, covered_holes, pin_holes
from hexanalog.hardware.kit import Change, Part
from hexanalog.hardware.layout.rails import Rail
from hexanalog.hardware.layout.wires import Layout, lay_out

# The Nano lies at the right end of the first board, with its USB socket over the edge.
_NANO_COLUMN, _FIRST_COLUMN, _SLOT = 49, 3, 9
LAMP_RAIL = "B+"

Wire = tuple[Hole, Hole]


def lay_out_with(controller: Controller) -> Layout:
    netlist, links, game = controller.bench.netlist, controller.links, controller.game
    measured = range(len(controller.measured))
    taps = range(len(netlist.nodes), len(netlist.nodes) + len(links))
    wanted = [*measured, *taps, *(link.resistor.pins[0] for link in links)]
    network = lay_out(_with_taps(controller), game, wanted)
    kept = iter(network.kept)
    ends: dict[Net, Hole] = {node: next(kept) for node in measured}
    ends |= {link.tap: next(kept) for link in links}
    # A tap needs no probe, so that hole takes the link's wire.
    probes = list(network.probes.values())
    link_wires = [
        Part(link.wire, "wire", 0.0, next(kept), probes[tap]) for link, tap in zip(links, taps, strict=True)
    ]
    moves = dict(network.moves)
    for site, wire in zip(game.sites, link_wires, strict=False):
        for player in game.players:  # it comes out last, since that is what the controller takes for the move
            moves[site, player] += (Change("remove", wire),)

    *built, supply = network.parts
    holes = [*network.kept, *probes, *(hole for part in built for hole in part[3:])]
    holes += [hole for changes in moves.values() for _, part in changes for hole in part[3:]]
    boards = _Boards(controller, max(hole.board for hole in holes) + 1)
    wires = boards.wires(ends)
    feeds = sorted({wire for rail in boards.rails.values() for wire in rail.feeds()} - {p[3:] for p in built})
    numbers = count(sum(part.kind == "wire" for part in built) + 1)
    feed_parts = [Part(f"W{next(numbers)}", "wire", 0.0, *wire) for wire in feeds]
    wire_parts = [Part(f"W{next(numbers)}", "wire", 0.0, *wire) for wire in wires]
    nano = dict(zip(MODELS[boards.parts[0].kind].pins, boards.pins(boards.parts[0]), strict=True))
    supply = supply._replace(start=nano["5V"], end=nano["GND2"])
    fed = next(index for index, part in enumerate(built) if part.kind != "wire")
    parts = (*built[:fed], *feed_parts, *built[fed:], *link_wires, *wire_parts, supply)
    return Layout(parts, moves, dict(zip(netlist.nodes, probes, strict=False)), devices=tuple(boards.parts))


def _with_taps(controller: Controller) -> Netlist:
    """Each link's resistor starts at a node of its own."""
    netlist = controller.bench.netlist
    taps = {link.resistor.name: len(netlist.nodes) + index for index, link in enumerate(controller.links)}
    parts = (
        part._replace(pins=(taps[part.name], part.pins[1])) if part.name in taps else part
        for part in netlist.components
    )
    # No node's name holds a NUL, so these can't clash with one.
    return replace(netlist, nodes=(*netlist.nodes, *(f"\0{tap}" for tap in taps)), components=tuple(parts))


class _Boards:
    def __init__(self, controller: Controller, first: int) -> None:
        self._devices, self._first = controller.devices, first
        plus, minus = controller.bench.netlist.supply.pins
        self.rails: dict[Net, Rail] = {plus: Rail("+", RAIL_HOLES), minus: Rail("-", RAIL_HOLES)}
        self.parts: list[Part] = []
        self._taken: set[Hole] = set()
        self._place_chip(self._devices["U1"], Hole(first, "h", _NANO_COLUMN))
        slots = self._slots()
        for chip in self._of_kind(MULTIPLEXER):
            self._place_chip(chip, next(slots))
        board, _, column = next(slots)
        for index, resistor in enumerate(self._of_kind("resistor")):
            self._place(resistor, *(Hole(board, row, column + 1 + 2 * index) for row in "ef"))
        for chip in self._of_kind(DRIVER):
            self._place_chip(chip, slot := next(slots))
            self._place_lamps(chip, slot)

    def wires(self, ends: dict[Net, Hole]) -> list[Wire]:
        """Each net is a chain through its strips, from the network's hole if it has one."""
        strips: dict[Net, dict[Strip, None]] = defaultdict(dict)
        for part in self.parts:
            nets = self._devices[part.name].nets
            for pin, hole in zip(MODELS[part.kind].pins, self.pins(part), strict=True):
                if pin in nets and (nets[pin] == LAMP_LINE or not hole.on_rail):
                    strips[nets[pin]][hole.strip] = None
        wires = []
        for net, on_it in strips.items():
            chain = sorted(on_it, key=lambda strip: (strip.board, strip.holes[0].place.real))
            if net in self.rails:
                wires += [(hole := self._take(strip, strip), self.rails[net].take(hole)) for strip in chain]
                continue
            wires += [(self._take(chain[0], chain[0]), ends[net])] if net in ends else []
            wires += [(self._take(one, other), self._take(other, one)) for one, other in pairwise(chain)]
        return sorted(wires, key=lambda wire: (wire[0].board, wire[0].place.real))

    @staticmethod
    def pins(part: Part) -> list[Hole]:
        return pin_holes(part.kind, part.start, part.end)

    def _of_kind(self, kind: str) -> list[Device]:
        return [device for device in self._devices.values() if device.kind == kind]

    def _slots(self) -> Iterator[Hole]:
        for board in count(self._first):
            for at in range(5 + (board > self._first)):
                yield Hole(board, "f", _FIRST_COLUMN + _SLOT * at)

    def _place(self, device: Device, start: Hole, end: Hole) -> None:
        self.parts.append(part := Part(device.name, device.kind, device.ohms, start, end))
        self._taken.update(self.pins(part), covered_holes(part.kind, start))

    def _place_chip(self, chip: Device, first: Hole) -> None:
        """With its capacitor in the rails above the supply pin."""
        self._place(chip, first, last := pin_holes(chip.kind, first, first)[-1])
        if capacitor := self._devices.get(f"C{chip.name[1:]}"):
            plus, minus = self.rails.values()
            self._place(capacitor, hole := plus.take(last), minus.take(hole))

    def _place_lamps(self, driver: Device, first: Hole) -> None:
        """From the outputs' strips straight to the rail, side by side so that no leads cross."""
        lamps = [lamp for lamp in self._of_kind(LED) if lamp.nets["A"] in driver.nets.values()]
        # The holes beside the rail's split are kept for the wire across it.
        holes = (Hole(first.board, LAMP_RAIL, column) for column in range(1, RAIL_HOLES + 1))
        free = [hole for hole in holes if hole not in self._taken and hole.column not in (25, 26)]
        runs = (free[at : at + len(lamps)] for at in range(len(free) - len(lamps) + 1))
        run = min(
            runs, key=lambda run: sum((h.place.real - first.column - n) ** 2 for n, h in enumerate(run))
        )
        for offset, (lamp, hole) in enumerate(zip(lamps, run, strict=True)):
            self._place(lamp, Hole(first.board, "j", first.column + offset), hole)

    def _take(self, strip: Strip, towards: Strip) -> Hole:
        """On a rail the free hole nearest the other strip, and else the one farthest from the chip."""
        free = [hole for hole in strip.holes if hole not in self._taken]
        hole = (
            min(free, key=lambda hole: abs(hole.place - towards.holes[0].place))
            if free[0].on_rail
            else free[0]
        )
        self._taken.add(hole)
        return hole
