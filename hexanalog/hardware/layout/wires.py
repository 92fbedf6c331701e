"""A netlist on breadboards: resistors, the wires between a node's strips, and the holes kept free.

No resistor goes into a rail, since makers set their rails at different distances from the strips.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, product
from typing import NamedTuple

from hexanalog.circuits.netlist import Component, Netlist
from hexanalog.circuits.wiring import STATES
from hexanalog.games.base import Game
from hexanalog.games.position import FREE
from hexanalog.hardware.breadboard import BOTTOM, COLUMNS, TOP, Hole, Strip, holes_under
from hexanalog.hardware.kit import Change, Moves, Part
from hexanalog.hardware.layout.placement import Lead, place
from hexanalog.hardware.layout.rails import Rail
from hexanalog.hardware.layout.runs import thread

# A hole kept free for a move: the site, the node, and a count, since one move may need several there.
Socket = tuple[int | None, int, int]


class Layout(NamedTuple):
    parts: tuple[Part, ...]
    moves: Moves
    probes: dict[str, Hole]
    kept: tuple[Hole, ...] = ()
    devices: tuple[Part, ...] = ()


def lay_out(netlist: Netlist, game: Game, kept: Sequence[int] = ()) -> Layout:
    """The best of a few regular layouts: on the fewest boards, then with the fewest wires.

    It keeps one more hole free on each node in `kept`.
    """
    placements = [
        place(runs, spacing, cut_freely=cut_freely)
        for runs in (thread(netlist, longest) for longest in (2, 3, 2 * COLUMNS))
        for cut_freely, spacing in product((False, True), (2, 1))
    ]
    fewest = min(map(_board_count, placements))
    tight = [
        leads
        for at, leads in enumerate(placements)
        if _board_count(leads) == fewest and leads not in placements[:at]
    ]
    layouts = (_WirePlanner(netlist, leads).layout(game, kept) for leads in tight)
    return min(layouts, key=lambda layout: len(layout.parts))


def _board_count(leads: dict[int, tuple[Lead, Lead]]) -> int:
    return max(one.hole.board for one, _ in leads.values())


class _WirePlanner:
    def __init__(self, netlist: Netlist, leads: dict[int, tuple[Lead, Lead]]) -> None:
        self._netlist, self._leads = netlist, leads
        self._boards = _board_count(leads)
        self._blocked = {lead.hole for pair in leads.values() for lead in pair}
        self._free: dict[Strip, list[Hole]] = {}
        self._strips: dict[int, list[Strip]] = defaultdict(list)
        for node, hole in (lead for pair in leads.values() for lead in pair):
            if hole.strip not in self._free:
                self._claim(node, hole.strip)
        for one, other in leads.values():
            self._blocked.update(holes_under(one.hole, other.hole))
        self._wires: list[tuple[Hole, Hole]] = []
        self._sockets: dict[Socket, Hole] = {}
        self._probes: dict[int, Hole] = {}

    def layout(self, game: Game, kept: Sequence[int]) -> Layout:
        netlist, shorts = self._netlist, _sockets(self._netlist)
        wanted: dict[int, dict[Socket, Socket]] = defaultdict(dict)
        for one, other in shorts.values():
            wanted[one[1]][one], wanted[other[1]][other] = other, one
        extra: list[Socket] = [(-1, node, index) for index, node in enumerate(kept)]
        for socket in extra:
            wanted[socket[1]][socket] = socket
        signs = {netlist.plus: "+", netlist.minus: "-"}
        for node in range(len(netlist.nodes)):
            if node not in signs:
                self._wire_node(node, list(wanted[node]))
        rails = {
            node: Rail(sign, len(self._strips[node]) + len(wanted[node])) for node, sign in signs.items()
        }
        for node, rail in rails.items():
            self._probes[node] = rail.take(rail.supply_hole)
            for strip in self._strips[node]:
                self._wires.append((hole := self._free[strip].pop(0), rail.take(hole)))
            for socket, other in wanted[node].items():
                self._sockets[socket] = rail.take(self._sockets.get(other, rail.supply_hole))

        feeds = [wire for rail in rails.values() for wire in rail.feeds()]
        in_order = [*sorted(feeds), *sorted(self._wires, key=lambda wire: (wire[0].board, wire[0].column))]
        wires = [Part(f"W{number}", "wire", 0.0, *ends) for number, ends in enumerate(in_order, start=1)]
        resistors = sorted(map(self._resistor, self._leads), key=_along_the_board)
        supply = Part(netlist.supply.name, "supply", 0.0, *(rail.supply_hole for rail in rails.values()))
        parts = (*wires[: len(feeds)], *resistors, *wires[len(feeds) :], supply)
        probes = {netlist.nodes[node]: self._probes[node] for node in sorted(self._probes)}
        return Layout(parts, self._moves(game, shorts), probes, tuple(self._sockets[each] for each in extra))

    def _wire_node(self, node: int, sockets: list[Socket]) -> None:
        strips, free = self._strips[node], self._free
        spare = None
        while sum(len(free[strip]) for strip in strips) < 2 * (len(strips) - 1) + len(sockets) + 1:
            spare = self._spare_strip(strips[0].holes[0] if strips else Hole(1, "a", 1))
            self._claim(node, spare)
        home = spare or next((strip for strip in strips if len(free[strip]) > 2), strips[0])

        def keep_free(near: Strip) -> Hole:
            roomy = (strip for strip in strips if len(free[strip]) > (len(strips) > 1))
            return free[min(roomy, key=lambda strip: _apart(strip, near))].pop(0)

        # A probe on a spare strip shows whether the wire to that strip is sound.
        self._probes[node] = keep_free(home)
        for socket in sockets:
            self._sockets[socket] = keep_free(self._beside_link(socket) or home)

        joined, *others = sorted(strips, key=lambda strip: -len(free[strip]))
        tree = [joined]
        for strip in others:
            nearest = min((old for old in tree if free[old]), key=lambda old: _apart(old, strip))
            ends = free[nearest].pop(0), free[strip].pop(0)
            one, other = sorted(ends, key=lambda hole: (hole.board, hole.column))
            self._wires.append((one, other))
            tree.append(strip)

    def _claim(self, node: int, strip: Strip) -> None:
        self._strips[node].append(strip)
        self._free[strip] = self._open_holes(strip)

    def _open_holes(self, strip: Strip) -> list[Hole]:
        return [hole for hole in strip.holes if hole not in self._blocked]

    def _spare_strip(self, near: Hole) -> Strip:
        for board in self._boards_from(near.board):
            unused = (Strip(board, rows, column + 1) for column in range(COLUMNS) for rows in (TOP, BOTTOM))
            for strip in sorted(unused, key=lambda strip: _apart(strip, near.strip)):
                if strip not in self._free and len(self._open_holes(strip)) > 2:
                    return strip
        raise AssertionError("there is always another board")

    def _boards_from(self, board: int) -> Iterator[int]:
        yield from sorted(range(1, self._boards + 1), key=lambda other: abs(other - board))
        yield from count(self._boards + 1)

    def _beside_link(self, socket: Socket) -> Strip | None:
        site, node, _ = socket
        parts = self._netlist.components
        switched = (leads for index, leads in self._leads.items() if parts[index].site == site)
        return next((lead.hole.strip for pair in switched for lead in pair if lead.node == node), None)

    def _resistor(self, index: int) -> Part:
        name, kind, ohms, (tail, _), _ = self._netlist.components[index]
        start, end = sorted(self._leads[index], key=lambda lead: lead.node != tail)
        return Part(name, kind, ohms, start.hole, end.hole)

    def _moves(self, game: Game, shorts: dict[int, tuple[Socket, Socket]]) -> Moves:
        moves: dict[tuple[str, str], tuple[Change, ...]] = defaultdict(tuple)
        for (index, part), state in product(enumerate(self._netlist.components), range(1, STATES)):
            if part.site is None or part.is_in(FREE) == part.is_in(state):
                continue
            if index in shorts:
                holes = (self._sockets[end] for end in shorts[index])
                change = Change("add", Part(part.name, "wire", 0.0, *holes))
            else:
                change = Change("remove", self._resistor(index))
            moves[game.sites[part.site], game.players[state - 1]] += (change,)
        return {move: moves[move] for move in product(game.sites, game.players) if move in moves}


def _sockets(netlist: Netlist) -> dict[int, tuple[Socket, Socket]]:
    """The two for each wire of a move. A site's wires share one if they are never in together."""
    in_use: dict[Socket, int] = defaultdict(int)

    def free_socket(wire: Component, node: int) -> Socket:
        states = wire.when[0].states
        socket = next(each for each in ((wire.site, node, n) for n in count()) if not in_use[each] & states)
        in_use[socket] |= states
        return socket

    wires = ((index, part) for index, part in enumerate(netlist.components) if part.kind == "wire")
    return {
        index: (free_socket(wire, wire.pins[0]), free_socket(wire, wire.pins[1])) for index, wire in wires
    }


def _apart(one: Strip, other: Strip) -> float:
    start, end = (Hole(board, rows[2], column).place for board, rows, column in (one, other))
    return abs(start - end)


def _along_the_board(part: Part) -> tuple[int, int, float]:
    return part.start.board, part.start.column + part.end.column, part.start.place.imag
