"""Proof from the holes that each of the controller's channels and lamps reaches its own site."""

from collections.abc import Callable, Iterator

from hexanalog.basics.phrases import listing, printable
from hexanalog.hardware.breadboard import COLUMNS, Hole, Strip
from hexanalog.hardware.controller.design import Controller, Net
from hexanalog.hardware.controller.devices import CAPACITOR, LED, MODELS, NANO, pin_holes
from hexanalog.hardware.kit import Kit, Part

# For a hole, the strip that stands for all that fixed wires join it to.
Joined = Callable[[Hole], Strip]
_LONGEST_LEADS = 6


def misplaced(kit: Kit, controller: Controller) -> Iterator[str]:
    placed = {part.name: part for part in kit.devices}
    for name, device in controller.devices.items():
        if name not in placed or (placed[name].kind, placed[name].ohms) != (device.kind, device.ohms):
            yield f"the controller's {name} is missing, or is not what it should be"
            continue
        _, kind, _, start, end = placed[name]
        holes = pin_holes(kind, start, end)
        if (holes[0], holes[-1]) != (start, end) or max(hole.column for hole in holes) > COLUMNS:
            yield f"{name} doesn't fit with its first pin in {start} and its last in {end}"
        elif kind in (LED, CAPACITOR) and abs(start.place - end.place) > _LONGEST_LEADS:
            yield f"{name} can't reach from {start} to {end}"
        elif kind == NANO:
            pins = dict(zip(MODELS[NANO].pins, holes, strict=True))
            if [part[3:] for part in kit.of_kind("supply")] != [(pins["5V"], pins["GND2"])]:
                yield f"the supply must be the Nano's 5V and GND pins, in {pins['5V']} and {pins['GND2']}"
    if len(kit.devices) > len(controller.devices):
        yield "there are more parts than the controller has"


def terminals(kit: Kit, controller: Controller) -> Iterator[tuple[str, Net, Hole]]:
    """Each probe and each pin that can't be turned round, with the net that it belongs on."""
    yield from ((f"node {name}", node, kit.probes[name]) for node, name in enumerate(kit.netlist.nodes))
    for name, kind, _, start, end in kit.devices:
        if kind not in ("resistor", CAPACITOR):
            nets = controller.devices[name].nets
            for pin, hole in zip(MODELS[kind].pins, pin_holes(kind, start, end), strict=True):
                yield f"pin {pin} of {name} ({hole})", nets.get(pin, f"{name} {pin}"), hole


def miswired(kit: Kit, controller: Controller, joined: Joined) -> Iterator[str]:
    on_strip: dict[Strip, tuple[str, Net]] = {}
    on_net: dict[Net, tuple[str, Strip]] = {}
    for name, net, hole in terminals(kit, controller):
        neighbour, found = on_strip.setdefault(joined(hole), (name, net))
        if found != net:
            yield printable(f"{name} is joined to {neighbour}")
        partner, strip = on_net.setdefault(net, (name, joined(hole)))
        if strip != joined(hole):
            yield printable(f"{name} should be joined to {partner}")

    # What is left may lie either way round.
    ends: dict[str, set[Net]] = {part.name: set(part.pins) for part in kit.netlist.of_kind("resistor")}
    ends |= {name: set(nets.values()) for name, _, nets, *_ in controller.devices.values() if len(nets) == 2}
    for wire, resistor, tap in controller.links:
        ends[wire], ends[resistor.name] = {resistor.pins[0], tap}, {tap, resistor.pins[1]}
    ends |= {part.name: set(part.pins) for part in kit.netlist.of_kind("wire") if controller.links}
    for part in (*kit.parts, *kit.devices, *(wire for _, wire in kit.move_wires)):
        wanted = [on_net[net] for net in ends.get(part.name, ())]
        if wanted and set(map(joined, part.holes)) != {strip for _, strip in wanted}:
            between = " and ".join(sorted(name for name, _ in wanted))
            yield printable(f"{part.name} should lie between {between}")
    yield from _unsensed_moves(kit, controller)


def _unsensed_moves(kit: Kit, controller: Controller) -> Iterator[str]:
    built: dict[str, Part] = {part.name: part for part in kit.parts}
    wires, game = {link.wire for link in controller.links}, controller.game
    for site, link, state in zip(game.sites, controller.links, kit.position.board, strict=False):
        if (link.wire in built) == bool(state):
            yield f"{listing([link.wire])} should be in just while its link is free"
        for player in () if state else game.players:
            pulled = [part.name for _, part in kit.moves.get((site, player), ()) if part.name in wires]
            if pulled != [link.wire]:
                yield printable(f"for {player} at {site}, {link.wire} should be pulled out")
