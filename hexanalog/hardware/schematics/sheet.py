"""A schematic on a square grid. Nodes with names like `a1` lie as on the board; labels join the rest.

Points are complex numbers with y downwards. Every part is four units long.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hexanalog.circuits.wiring import FIXED, Kind
from hexanalog.games.birdcage import BirdCage
from hexanalog.games.coordinates import parse_point
from hexanalog.games.graph import GraphGame
from hexanalog.hardware.kit import Kit

LENGTH = 4
_CELL = 22 + 16j
_ROW, _ROWS_DOWN = 38 + 8j, 20
_UP, _DOWN, _LEFT, _RIGHT = -1j, 1j, -1 + 0j, 1 + 0j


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
    supply: Placed
    resistors: list[Placed] = field(default_factory=list)
    switches: list[Switch] = field(default_factory=list)
    wires: list[tuple[complex, complex]] = field(default_factory=list)
    bypasses: list[tuple[complex, complex]] = field(default_factory=list)
    """Wires that a switch can put in a loop."""
    tags: list[Tag] = field(default_factory=list)

    def run_wire(self, *points: complex) -> None:
        self.wires += [(one, other) for one, other in pairwise(points) if one != other]


def draw_sheet(kit: Kit) -> Sheet:
    return _Draughtsman(kit).sheet


class _Draughtsman:
    def __init__(self, kit: Kit) -> None:
        self._kit, self._wiring = kit, kit.bench.wiring
        self._closed = self._wiring.closed_by(kit.position.board)
        self._places = _node_places(kit)
        self._ways_taken: dict[int, set[complex]] = defaultdict(set)
        self.sheet = Sheet(Placed(0, -26 - 14j, _DOWN))
        self.sheet.tags += [Tag(kit.bench.plus, -26 - 14j, _RIGHT), Tag(kit.bench.minus, -26 - 10j, _RIGHT)]
        self.sheet.tags += [Tag(node, at, _RIGHT) for node, at in self._places.items()]

        # A pole is the branches that one switch chooses between.
        poles: dict[tuple[int, int], list[int]] = defaultdict(list)
        for branch, site in list(enumerate(self._wiring.site.tolist()))[1:]:
            poles[(site, int(self._wiring.tail[branch])) if site != FIXED else (FIXED, branch)].append(branch)
        waiting = [pole for pole in poles.values() if not self._draw_on_board(pole)]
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

    def _ends(self, pole: list[int]) -> tuple[int, int]:
        return int(self._wiring.tail[pole[0]]), int(self._wiring.head[pole[0]])

    def _is_stone(self, pole: list[int]) -> bool:
        return bool((self._wiring.kind[pole] == Kind.SHORT).all())

    def _draw_on_board(self, pole: list[int]) -> bool:
        tail, head = self._ends(pole)
        if tail in self._places and self._is_stone(pole):
            self.sheet.run_wire(self._places[tail], self._places[tail] + 4 + 4j)
            self._draw_stone(pole, self._places[tail] + 4 + 4j)
            return True
        if tail not in self._places or head not in self._places:
            return False
        start, end = self._places[tail], self._places[head]
        way = (end - start) / (abs(end - start) or 1)
        if end - start in (_CELL.real, _CELL.imag * 1j) and way not in self._ways_taken[tail]:
            self._draw_between(pole, start, end)
        elif end - start == -_CELL.conjugate() and len(pole) == 1 and way not in self._ways_taken[tail]:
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
        upright = (_DOWN, _UP) if far == self._kit.bench.minus and len(pole) > 1 else (_UP, _DOWN)
        for way in (*upright, _LEFT, _RIGHT):
            beyond = at + complex(way.real * _CELL.real, way.imag * _CELL.imag)
            if way not in self._ways_taken[node] and beyond not in self._places.values():
                self._ways_taken[node].add(way)
                tip = at + way * (14 if len(pole) > 1 else 10)
                self._draw_between(pole, *((at, tip) if node == ends[0] else (tip, at)))
                self.sheet.tags.append(Tag(far, tip, _LEFT if way == _LEFT else _RIGHT))
                return True
        return False

    def _draw_between(self, pole: list[int], start: complex, end: complex) -> None:
        """A resistor, or a link: a switch that chooses between its resistor, nothing and a bypass."""
        sheet, way, middle = self.sheet, (end - start) / abs(end - start), (start + end) / 2
        if len(pole) == 1:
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
        self.sheet.tags += [
            Tag(int(self._wiring.head[b]), at, _RIGHT) for b, at in zip(pole, contacts, strict=True)
        ]

    def _switch(self, pole: list[int], start: complex, way: complex) -> Switch:
        thrown = max(np.flatnonzero(self._closed[pole]).tolist(), default=None)
        self.sheet.switches.append(Switch(int(self._wiring.site[pole[0]]), start, way, thrown))
        return self.sheet.switches[-1]


def _node_places(kit: Kit) -> dict[int, complex]:
    game = kit.bench.game
    names = () if isinstance(game, GraphGame) else kit.bench.wiring.nodes
    points = {node: point for node, name in enumerate(names) if (point := parse_point(name))}
    columns = sorted({column for column, _ in points.values()})
    rows = sorted({row for _, row in points.values()}, reverse=isinstance(game, BirdCage))
    return {
        node: complex(columns.index(column) * _CELL.real, rows.index(row) * _CELL.imag)
        for node, (column, row) in points.items()
    }
