"""Proof that a kit's holes make the machine's circuit. It knows nothing of how they were chosen."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np

from hexanalog.basics.connectivity import components
from hexanalog.basics.phrases import listing, printable
from hexanalog.basics.quantities import si
from hexanalog.circuits.circuit import Circuit
from hexanalog.games.position import Position
from hexanalog.hardware.breadboard import LONGEST_SPAN, SHORTEST_SPAN, Hole, Strip, collide, holes_under
from hexanalog.hardware.controller.checker import Joined, misplaced, miswired, terminals
from hexanalog.hardware.controller.devices import covered_holes, pin_holes
from hexanalog.hardware.kit import Kit, Part
from hexanalog.machines.read import read
from hexanalog.solvers.registry import operating_point

# A part as the circuit sees it: its name, its ohms, and the nodes or joined nodes on its ends.
Element = tuple[str, float, frozenset[int | None]]


def flaws(kit: Kit) -> Iterator[str]:
    """Why hands couldn't build the kit, or why it isn't the machine in every position."""
    if kit.controller and (faults := list(misplaced(kit, kit.controller))):
        yield from faults
        return
    yield from _crowding(kit)
    if kit.controller:
        yield from miswired(kit, kit.controller, _fixed_nets(kit))
    yield from _miswiring(kit)


def solved_flaws(kit: Kit, positions: Iterable[Position], solver: str) -> Iterator[str]:
    """Solve the holes' circuit, and compare its field with the machine's own, from rail to rail."""
    machine = kit.machine
    names, (high, *_, low) = machine.wiring.nodes, machine.wiring.rails
    for position in positions:
        rows = []
        for index, (_, kind, ohms, start, end) in enumerate(kit.parts_in(position)):
            name = f"{'R' if kind == 'resistor' else 'V'}{index}"
            value = kit.supply if kind == "supply" else ohms
            rows.append((name, str(start.strip), str(end.strip), value))
        circuit = Circuit.from_branches(rows, ground=str(kit.of_kind("supply")[0].end.strip))
        solved = operating_point(circuit, solver).voltages
        probed = {name: solved.get(str(hole.strip)) for name, hole in kit.probes.items()}
        found = np.array(list(map(probed.get, names)), float)
        point = read(position, solver, machine=machine).point
        assert point is not None
        expected = np.where([name in kit.probes for name in names], point.node_volts.astype(float), np.nan)
        found, expected = ((volts - volts[low]) / (volts[high] - volts[low]) for volts in (found, expected))
        if len(wrong := np.flatnonzero(~np.isclose(found, expected, rtol=0, atol=1e-8, equal_nan=True))):
            where = listing(names[node] for node in wrong)
            yield f"in {position}, the voltages differ from the machine's at {where}"


def _crowding(kit: Kit) -> Iterator[str]:
    users: dict[Hole, set[str]] = defaultdict(set)
    for name, kind, _, start, end in kit.devices:
        for hole in (*pin_holes(kind, start, end), *covered_holes(kind, start)):
            users[hole].add(name)
    # A controller's supply is two pins of the Nano.
    for part in (part for part in kit.parts if not (kit.controller and part.kind == "supply")):
        users[part.start].add(f"a lead of {part.name}")
        users[part.end].add(f"{'the other' if part.start == part.end else 'a'} lead of {part.name}")
    for site, wire in kit.move_wires:
        for hole in wire.holes:
            users[hole].add(f"the move at {site}")
    for node, hole in kit.probes.items():
        users[hole].add(f"the probe of {node}")
    shared = ((hole, names) for hole, names in users.items() if len(names) > 1)
    yield from (f"{listing(sorted(names))} share hole {hole}" for hole, names in shared)

    near: dict[tuple[int, int], list[Part]] = defaultdict(list)
    for part in (part for part in kit.steps if part.kind == "resistor"):
        name, _, _, start, end = part
        if start.board != end.board or not SHORTEST_SPAN <= abs(start.place - end.place) <= LONGEST_SPAN:
            yield f"{printable(name)} can't reach from {start} to {end}"
            continue
        covered = filter(users.__contains__, holes_under(start, end))
        yield from (f"{printable(name)} covers hole {hole}" for hole in covered)
        left, right = sorted((round(start.place.real), round(end.place.real)))
        for column in range(left, right + 1):
            near[start.board, column].append(part)
    for one, other in dict.fromkeys(pair for parts in near.values() for pair in combinations(parts, 2)):
        if collide((one.start.place, one.end.place), (other.start.place, other.end.place)):
            yield f"{listing([one.name, other.name])} cross"


def _miswiring(kit: Kit) -> Iterator[str]:
    """Sites' switches are independent, so the board as built and each single move prove every position."""
    wiring, game = kit.bench.wiring, kit.position.game
    wired = kit.bench.circuit(kit.position)
    closed, group, joined = wired.closed, wired.shorted_groups, _nets(kit.of_kind("wire"))
    group_of: dict[Strip, int] = {}
    net_of: dict[int, Strip] = {}
    for node, name in enumerate(wiring.nodes):
        if name not in kit.probes:
            yield f"node {printable(name)} has no probe"
            continue
        probed = joined(kit.probes[name])
        if group_of.setdefault(probed, group[node]) != group[node]:
            yield f"nodes {listing([wiring.nodes[group_of[probed]], name])} are joined"
        if net_of.setdefault(group[node], probed) != probed:
            yield f"nodes {listing([wiring.nodes[group[node]], name])} should be joined"

    if kit.controller:  # a link that is built solid has lost its wire, and its resistor hangs on the tap
        starts = {link.tap: link.resistor.pins[0] for link in kit.controller.links}
        for _, on, hole in terminals(kit, kit.controller):
            if on in starts:
                group_of.setdefault(joined(hole), group[starts[str(on)]])

    def node_at(hole: Hole) -> int | None:
        return group_of.get(joined(hole))

    def built(parts: Iterable[Part]) -> Counter[Element]:
        return Counter((p.name, p.ohms, frozenset((node_at(p.start), node_at(p.end)))) for p in parts)

    def wanted(branches: Iterable[int]) -> Counter[Element]:
        parts = (kit.netlist.components[branch] for branch in branches)
        return Counter((p.name, p.value, frozenset(group[pin] for pin in p.pins)) for p in parts)

    def differences(found: Counter[Element], expected: Counter[Element], where: str) -> Iterator[str]:
        for name, ohms, ends in expected - found:
            between = " and ".join(sorted(wiring.nodes[node] for node in ends if node is not None))
            yield printable(f"{where}{name} should be {si(ohms, 'Ω')} between {between}")
        for name in {name for name, *_ in found - expected} - {name for name, *_ in expected}:
            yield printable(f"{where}{name} is no part of the machine")

    supplies = [(node_at(part.start), node_at(part.end)) for part in kit.of_kind("supply")]
    if supplies != [(group[kit.netlist.plus], group[kit.netlist.minus])]:
        yield "there must be one supply, from the plus rail to the minus rail"
    yield from differences(built(kit.of_kind("resistor")), wanted(wired.resistors), "")

    sensing = kit.link_wires
    for site in np.flatnonzero(kit.position.board == 0).tolist():
        switched = [(b, part) for b, part in enumerate(kit.netlist.components) if part.site == site]
        for state, player in enumerate(game.players, start=1):
            changes = kit.moves.get((game.sites[site], player), ())
            for action, was in (("add", False), ("remove", True)):
                flips = (b for b, part in switched if closed[b] == was != part.is_in(state))
                found = built(part for verb, part in changes if verb == action and part.name not in sensing)
                yield from differences(found, wanted(flips), f"for {player} at {game.sites[site]}, ")


def strip_nodes(kit: Kit) -> dict[Strip, str]:
    """The node on each strip in use."""
    joined = _fixed_nets(kit)
    named = {joined(hole): node for node, hole in kit.probes.items()}
    holes = [*(hole for wire in kit.of_kind("wire") for hole in wire[3:]), *kit.probes.values()]
    return {hole.strip: named[joined(hole)] for hole in holes if joined(hole) in named}


def strip_signals(kit: Kit) -> dict[Strip, str]:
    """The controller's own net on each strip that has a wire of one."""
    joined, pins = _fixed_nets(kit), terminals(kit, kit.controller) if kit.controller else ()
    named = {joined(hole): net for _, net, hole in pins if isinstance(net, str)}
    holes = (hole for wire in kit.of_kind("wire") for hole in wire[3:])
    return {hole.strip: named[joined(hole)] for hole in holes if joined(hole) in named}


def _fixed_nets(kit: Kit) -> Joined:
    """A wire that a move puts in or takes out joins two nets, so it is left out."""
    moved = {*kit.bench.wiring.names, *kit.link_wires}
    return _nets([wire for wire in kit.of_kind("wire") if wire.name not in moved])


def _nets(wires: Sequence[Part]) -> Joined:
    strips = list(dict.fromkeys(hole.strip for wire in wires for hole in wire.holes))
    index = {strip: number for number, strip in enumerate(strips)}
    ends = np.array([(index[wire.start.strip], index[wire.end.strip]) for wire in wires], int).reshape(-1, 2)
    least = components(len(strips), ends[:, 0], ends[:, 1])
    return lambda hole: strips[least[index[hole.strip]]] if hole.strip in index else hole.strip
