"""Two proofs of a kit's holes, which know nothing of how those were chosen.

`flaws` compares them with the netlist, pin by pin. `solved_flaws` never looks at the netlist: it solves the
circuit that the holes make, and so would find a mistake in the design too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.basics.phrases import listing, printable
from hexanalog.basics.quantities import si
from hexanalog.circuits.catalogue.chips import NANO
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.loads import joined_nets
from hexanalog.circuits.wiring import Branch, Kind
from hexanalog.games.position import FREE, Position
from hexanalog.hardware.breadboard import Hole, Strip
from hexanalog.hardware.fit import misfits
from hexanalog.hardware.kit import Kit, PlacedPart, kind_and_ohms
from hexanalog.hardware.packages import usb_holes
from hexanalog.hardware.strips import JoinedStrips
from hexanalog.machines.read import read
from hexanalog.solvers.registry import operating_point


def flaws(kit: Kit) -> Iterator[str]:
    """Why hands couldn't build the kit, or why it isn't its netlist in every position."""
    if wrong := list(_wrong_devices(kit)):
        yield from wrong
        return
    yield from misfits(kit)
    yield from _Comparison(kit).differences()


def _wrong_devices(kit: Kit) -> Iterator[str]:
    placed = {part.name: part for part in kit.devices}
    for name, device in kit.netlist.devices.items():
        if name not in placed or (placed[name].kind, placed[name].ohms) != kind_and_ohms(device):
            yield f"{printable(name)} is missing, or is not what it should be"
        elif device.type == NANO:
            plus, minus = usb_holes(placed[name].start)
            if [supply.holes for supply in kit.of_kind("supply")] != [(plus, minus)]:
                yield f"the supply must be the Nano's 5V and GND pins, in {plus} and {minus}"
    if len(kit.devices) > len(kit.netlist.devices):
        yield "there are more parts than the circuit has"


class _Landmark(NamedTuple):
    """A probe or a pin, which shows where a net lies."""

    name: str
    net: str
    hole: Hole


class _Joining(NamedTuple):
    """A resistor or a wire, which may lie either way round. An end is None if it is on no net."""

    name: str
    ohms: float
    ends: frozenset[str | None]


class _Comparison:
    """Sites' switches are independent, so the board as built and each single move prove every position.

    Nets that are joined for good, by the moves with which the kit is built, count as one.
    """

    def __init__(self, kit: Kit) -> None:
        self._kit = kit
        self._by_hand = kit.by_hand
        self._board = kit.position.board.tolist()
        self._one_for = self._nets_as_built()
        self._strips = JoinedStrips(wire for wire in kit.of_kind("wire") if wire.name not in kit.link_wires)
        self._first_on_strip: dict[Strip, _Landmark] = {}
        self._first_on_net: dict[str, _Landmark] = {}

    def differences(self) -> Iterator[str]:
        yield from self._locate_nets()
        yield from self._as_built()
        yield from self._moves()

    def _nets_as_built(self) -> dict[str, str]:
        """For each net, the one that stands for it."""
        nets = list(dict.fromkeys([*self._by_hand.nets, *self._kit.netlist.terminals]))
        made = [wire for wire in self._by_hand.move_wires if self._is_in(wire)]
        group = joined_nets(nets, ((nets[wire.tail], nets[wire.head]) for wire in made))
        return {net: nets[first] for net, first in group.items()}

    def _is_in(self, branch: Branch) -> bool:
        return branch.site is None or branch.is_closed_in(self._board[branch.site])

    def _locate_nets(self) -> Iterator[str]:
        """Each net must lie on one set of joined strips, and share it with no other."""
        kit = self._kit
        for node, net in zip(kit.netlist.nodes, kit.netlist.node_nets, strict=True):
            if node in kit.probes:
                yield from self._locate(_Landmark(f"node {node}", net, kit.probes[node]))
            else:
                yield f"node {printable(node)} has no probe"
        # The others show which way round a reversible part lies.
        for placed in sorted(kit.devices, key=lambda part: kit.netlist.devices[part.name].type.is_reversible):
            for landmark in self._pins(placed):
                yield from self._locate(landmark)

    def _pins(self, placed: PlacedPart) -> Iterator[_Landmark]:
        device = self._kit.netlist.devices[placed.name]
        nets = device.nets
        if device.type.is_reversible:
            first, second = (self._one_for[net] for net in nets)
            if self._net_at(placed.start) == second or self._net_at(placed.end) == first:
                nets = nets[::-1]
        for (pin, hole), net in zip(self._kit.pin_holes(placed).items(), nets, strict=True):
            yield _Landmark(f"pin {pin} of {placed.name} ({hole})", net, hole)

    def _locate(self, landmark: _Landmark) -> Iterator[str]:
        net = self._one_for[landmark.net]
        strip = self._strips.at(landmark.hole)
        neighbour = self._first_on_strip.setdefault(strip, landmark)
        if self._one_for[neighbour.net] != net:
            yield printable(f"{landmark.name} is joined to {neighbour.name}")
        partner = self._first_on_net.setdefault(net, landmark)
        if self._strips.at(partner.hole) != strip:
            yield printable(f"{landmark.name} should be joined to {partner.name}")

    def _net_at(self, hole: Hole) -> str | None:
        landmark = self._first_on_strip.get(self._strips.at(hole))
        return self._one_for[landmark.net] if landmark else None

    def _as_built(self) -> Iterator[str]:
        kit = self._kit
        supplies = [[self._net_at(hole) for hole in supply.holes] for supply in kit.of_kind("supply")]
        if supplies != [[self._one_for[net] for net in kit.netlist.supply.nets]]:
            yield "there must be one supply, from the plus rail to the minus rail"
        found = [part for part in kit.parts if part.kind == "resistor" or part.name in kit.link_wires]
        resistors = [branch for branch in self._by_hand.branches if branch.kind == Kind.RESISTOR]
        wanted = filter(self._is_in, [*resistors, *self._by_hand.link_wires])
        yield from self._compare(found, wanted)

    def _moves(self) -> Iterator[str]:
        game = self._kit.position.game
        at_site = defaultdict(list)
        for branch in self._by_hand.branches:
            at_site[branch.site].append(branch)
        for site, site_name in enumerate(game.sites):
            if self._board[site] != FREE:
                continue
            now_in = [branch for branch in at_site[site] if branch.is_closed_in(FREE)]
            now_out = [branch for branch in at_site[site] if not branch.is_closed_in(FREE)]
            for state, player in enumerate(game.players, start=1):
                wanted = {
                    "add": [branch for branch in now_out if branch.is_closed_in(state)],
                    "remove": [branch for branch in now_in if not branch.is_closed_in(state)],
                }
                changes = self._kit.moves.get((site_name, player), ())
                for action, branches in wanted.items():
                    found = [change.part for change in changes if change.action == action]
                    for difference in self._compare(found, branches):
                        yield f"for {player} at {printable(site_name)}, {difference}"

    def _compare(self, parts: Iterable[PlacedPart], branches: Iterable[Branch]) -> Iterator[str]:
        found = Counter(
            _Joining(part.name, part.ohms, frozenset(map(self._net_at, part.holes))) for part in parts
        )
        wanted = Counter(map(self._joining, branches))
        for name, ohms, ends in wanted - found:
            between = " and ".join(sorted(self._kit.netlist.name_of(net) for net in ends if net))
            yield printable(f"{name} should be {si(ohms, 'Ω')} between {between}")
        for name in sorted({each.name for each in found - wanted} - {each.name for each in wanted - found}):
            yield printable(f"{name} is no part of the machine")

    def _joining(self, branch: Branch) -> _Joining:
        ends = frozenset(self._one_for[self._by_hand.nets[end]] for end in branch.ends)
        return _Joining(branch.name, branch.value, ends)


def solved_flaws(kit: Kit, positions: Iterable[Position], solver: str) -> Iterator[str]:
    """Solve the holes' circuit, and compare its field with the machine's own, from rail to rail."""
    machine = kit.machine
    nodes = list(machine.wiring.nodes)
    high, *_, low = machine.wiring.rails

    def as_shares(volts: Floats) -> Floats:
        return np.asarray((volts - volts[low]) / (volts[high] - volts[low]))

    for position in positions:
        solved = operating_point(_circuit_of_holes(kit, position), solver).voltages
        probed = {node: solved.get(str(hole.strip)) for node, hole in kit.probes.items()}
        found = np.array([probed.get(node) for node in nodes], float)
        point = read(position, solver, machine=machine).point
        assert point is not None
        expected = np.where([node in kit.probes for node in nodes], point.node_volts.astype(float), np.nan)
        agree = np.isclose(as_shares(found), as_shares(expected), rtol=0, atol=1e-8, equal_nan=True)
        if not agree.all():
            where = listing(nodes[node] for node in np.flatnonzero(~agree))
            yield f"in {position}, the voltages differ from the machine's at {where}"


def _circuit_of_holes(kit: Kit, position: Position) -> Circuit:
    """Each strip is a node."""
    rows = []
    for index, (_, kind, ohms, start, end) in enumerate(kit.parts_in(position)):
        letter = "R" if kind == "resistor" else "V"
        value = kit.supply if kind == "supply" else ohms
        rows.append((f"{letter}{index}", str(start.strip), str(end.strip), value))
    return Circuit.from_branches(rows, ground=str(kit.of_kind("supply")[0].end.strip))
