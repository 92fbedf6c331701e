"""A schematic on a square grid. Nodes with names like `a1` lie as on the board; labels join the rest.

Points are complex numbers with y downwards. Every part is four units long.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hexanalog.circuits.netlist import Netlist
from hexanalog.circuits.wiring import STATES
from hexanalog.games.base import Game
from hexanalog.games.birdcage import BirdCage
from hexanalog.games.coordinates import parse_point
from hexanalog.games.graph import GraphGame
from hexanalog.games.position import Position

LENGTH = 4
_CELL = 22 + 16j
_ROW, _ROWS_DOWN = 38 + 8j, 20
_UP, _DOWN, _LEFT, _RIGHT, _STONE = -1j, 1j, -1 + 0j, 1 + 0j, 1 + 1j


class Placed(NamedTuple):
    """A resistor, or the supply with its plus lead at `start`."""

    branch: int
    start: complex
    way: complex

    @property
    def end(self) -> complex:
        return self.start + LENGTH * self.way


class Switch(NamedTuple):
    """On-off-on. `thrown` is 0 for the contact on the left of `way`, 1 for the right, and None for off."""

    site: int
    start: complex
    way: complex
    thrown: int | None

    @property
    def contacts(self) -> tuple[complex, complex]:
        return self.start + (LENGTH - 1j) * self.way, self.start + (LENGTH + 1j) * self.way


class Tag(NamedTuple):
    node: int
    at: complex
    way: complex


@dataclass
class Sheet:
    netlist: Netlist
    game: Game
    supply: Placed
    resistors: list[Placed] = field(default_factory=list)
    switches: list[Switch] = field(default_factory=list)
    wires: list[tuple[complex, complex]] = field(default_factory=list)
    bypasses: list[tuple[complex, complex]] = field(default_factory=list)
    """Wires that a switch can put in a loop."""
    tags: list[Tag] = field(default_factory=list)

    def run_wire(self, *points: complex) -> None:
        self.wires += [(one, other) for one, other in pairwise(points) if one != other]


def draw_sheet(netlist: Netlist, position: Position) -> Sheet:
    return _SheetBuilder(netlist, position).sheet


class _SheetBuilder:
    def __init__(self, netlist: Netlist, position: Position) -> None:
        self._netlist, self._parts = netlist, netlist.components
        self._closed = netlist.wiring.closed_by(position.board)
        self._places = _node_places(netlist, position.game)
        self._ways_taken: dict[int, set[complex]] = defaultdict(set)
        supply = Placed(self._parts.index(netlist.supply), -26 - 14j, _DOWN)
        self.sheet = Sheet(netlist, position.game, supply)
        self.sheet.tags += [Tag(netlist.plus, -26 - 14j, _RIGHT), Tag(netlist.minus, -26 - 10j, _RIGHT)]
        self.sheet.tags += [Tag(node, at, _RIGHT) for node, at in self._places.items()]

        waiting = [pole for pole in self._poles() if not self._draw_on_board(pole)]
        loose = [pole for pole in waiting if not self._draw_outwards(pole)]
        left = max((at.real for at in self._places.values()), default=-38) + 36
        for index, pole in enumerate(loose):
            column, row = divmod(index, _ROWS_DOWN)
            start = complex(left + column * _ROW.real, row * _ROW.imag - 14)
            self.sheet.tags.append(Tag(self._ends(pole)[0], start, _LEFT))
            if self._is_stone(pole):
                self._draw_stone(pole, start)
            else:
                self._draw_between(pole, start, start + 14)
                self.sheet.tags.append(Tag(self._ends(pole)[1], start + 14, _RIGHT))

    def _poles(self) -> Iterator[list[int]]:
        """What one switch chooses between: a cell's two stones, a link and its bypass, or one part."""
        groups: dict[tuple[int | None, int], list[int]] = defaultdict(list)
        for index, part in enumerate(self._parts):
            if part.kind != "supply":
                groups[part.site, part.pins[0] if part.when else index].append(index)
        for group in groups.values():
            one, other = self._parts[group[0]], self._parts[group[-1]]
            can_meet = any(one.is_in(state) and other.is_in(state) for state in range(STATES))
            are_stones = one.kind == "wire" and not can_meet
            is_link = one.kind == "resistor" and one.pins == other.pins
            is_pair = len(group) == 2 and other.kind == "wire" and (are_stones or is_link)
            yield from [group] if is_pair else ([index] for index in group)

    def _ends(self, pole: list[int]) -> tuple[int, int]:
        return self._parts[pole[0]].pins

    def _is_stone(self, pole: list[int]) -> bool:
        return self._parts[pole[0]].kind == "wire"

    def _is_switched(self, pole: list[int]) -> bool:
        return bool(self._parts[pole[0]].when)

    def _draw_on_board(self, pole: list[int]) -> bool:
        tail, head = self._ends(pole)
        if self._is_stone(pole):
            if tail not in self._places or _STONE in self._ways_taken[tail]:
                return False
            self._ways_taken[tail].add(_STONE)
            self.sheet.run_wire(self._places[tail], self._places[tail] + 4 + 4j)
            self._draw_stone(pole, self._places[tail] + 4 + 4j)
            return True
        if tail not in self._places or head not in self._places:
            return False
        start, end = self._places[tail], self._places[head]
        way = (end - start) / (abs(end - start) or 1)
        is_open = way not in self._ways_taken[tail]
        if is_open and end - start in (_CELL.real, _CELL.imag * 1j):
            self._draw_between(pole, start, end)
        elif is_open and end - start == -_CELL.conjugate() and not self._is_switched(pole):
            slanting = Placed(pole[0], (start + end) / 2 + LENGTH / 2 + 2j, _LEFT)
            self.sheet.resistors.append(slanting)
            self.sheet.run_wire(start, slanting.start)
            self.sheet.run_wire(slanting.end, end)
        else:
            return False
        self._ways_taken[tail].add(way)
        self._ways_taken[head].add(-way)
        return True

    def _draw_outwards(self, pole: list[int]) -> bool:
        """From a node on the board's edge to a label."""
        ends = self._ends(pole)
        on_board = [node for node in ends if node in self._places]
        if len(on_board) != 1 or self._is_stone(pole):
            return False
        node, far = on_board[0], ends[ends[0] == on_board[0]]
        at = self._places[node]
        upright = (_DOWN, _UP) if far == self._netlist.minus and self._is_switched(pole) else (_UP, _DOWN)
        for way in (*upright, _LEFT, _RIGHT):
            beyond = at + complex(way.real * _CELL.real, way.imag * _CELL.imag)
            if way not in self._ways_taken[node] and beyond not in self._places.values():
                self._ways_taken[node].add(way)
                tip = at + way * (14 if self._is_switched(pole) else 10)
                self._draw_between(pole, *((at, tip) if node == ends[0] else (tip, at)))
                self.sheet.tags.append(Tag(far, tip, _LEFT if way == _LEFT else _RIGHT))
                return True
        return False

    def _draw_between(self, pole: list[int], start: complex, end: complex) -> None:
        """A resistor, or a link: a switch that chooses between its resistor, nothing and a bypass."""
        sheet, way, middle = self.sheet, (end - start) / abs(end - start), (start + end) / 2
        if not self._is_switched(pole):
            resistor = Placed(pole[0], middle - way * LENGTH / 2, way)
            sheet.run_wire(start, resistor.start)
            sheet.run_wire(resistor.end, end)
        else:
            switch = self._switch(pole, middle - 5 * way, way)
            resistor = Placed(pole[0], switch.contacts[0] + way, way)
            bypass, rejoin = switch.contacts[1] + way, middle + 5 * way
            sheet.run_wire(start, switch.start)
            sheet.run_wire(switch.contacts[0], resistor.start)
            sheet.run_wire(switch.contacts[1], bypass)
            sheet.bypasses.append((bypass, bypass + LENGTH * way))
            sheet.run_wire(resistor.end, rejoin, bypass + LENGTH * way)
            sheet.run_wire(rejoin, end)
        sheet.resistors.append(resistor)

    def _draw_stone(self, pole: list[int], start: complex) -> None:
        contacts = self._switch(pole, start, _RIGHT).contacts
        # A contact that is left over goes back to the switch's own node, and so does nothing.
        nodes = [*(self._parts[index].pins[1] for index in pole), self._ends(pole)[0]]
        self.sheet.tags += [Tag(node, at, _RIGHT) for node, at in zip(nodes, contacts, strict=False)]

    def _switch(self, pole: list[int], start: complex, way: complex) -> Switch:
        thrown = max(np.flatnonzero(self._closed[pole]).tolist(), default=None)
        self.sheet.switches.append(Switch(self._parts[pole[0]].site or 0, start, way, thrown))
        return self.sheet.switches[-1]


def _node_places(netlist: Netlist, game: Game) -> dict[int, complex]:
    names = () if isinstance(game, GraphGame) else netlist.nodes
    points = {node: point for node, name in enumerate(names) if (point := parse_point(name))}
    columns = sorted({column for column, _ in points.values()})
    rows = sorted({row for _, row in points.values()}, reverse=isinstance(game, BirdCage))
    return {
        node: complex(columns.index(column) * _CELL.real, rows.index(row) * _CELL.imag)
        for node, (column, row) in points.items()
    }
