"""Equipotentials and currents over a board."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hexanalog.basics.cached import cached_property
from hexanalog.basics.quantities import si
from hexanalog.games.birdcage import BirdCage
from hexanalog.games.cells import FORWARD, Point
from hexanalog.games.position import FREE
from hexanalog.games.switching import SwitchingGame
from hexanalog.views.pictures.annotation import Key, Subject, line_key
from hexanalog.views.pictures.graph_layout import SMALLEST_LABELLED, Layout
from hexanalog.views.pictures.scene import Line, Polygon, Scene, Spot

_STEPS = 10  # between the rails
_LINE, _ARROW = "#6a7180", "#2c3340"


# A cell, and where it is drawn.
Placed = tuple[int, complex]


@dataclass(frozen=True)
class Mesh:
    """The resistors between the cells on the page, and the triangles between those."""

    cells: Mapping[Point, Placed]
    sites: Sequence[str]
    pitch: float

    @cached_property
    def pairs(self) -> list[tuple[Placed, ...]]:
        return self._figures(*(((0, 0), step) for step in FORWARD))

    @cached_property
    def triangles(self) -> list[tuple[Placed, ...]]:
        return self._figures(((0, 0), (1, 0), (0, 1)), ((0, 0), (-1, 1), (0, 1)))

    @cached_property
    def spots(self) -> list[Spot]:
        names, reach = self.sites, self.pitch * 0.11
        return [
            Spot("branch", f"R_{names[one]}_{names[other]}", ((start + end) / 2,), reach)
            for (one, start), (other, end) in self.pairs
        ]

    def _figures(self, *shapes: Sequence[Point]) -> list[tuple[Placed, ...]]:
        placed = (
            [(column + right, row + down) for right, down in shape]
            for column, row in self.cells
            for shape in shapes
        )
        whole = (points for points in placed if all(point in self.cells for point in points))
        return [tuple(self.cells[point] for point in points) for points in whole]


def draw_flow(scene: Scene, subject: Subject, mesh: Mesh) -> None:
    assert subject.solved
    assert subject.solved.point
    low, high = subject.scale
    shares = (subject.solved.point.node_volts.astype(float) - low) / (high - low)
    scene.spots += mesh.spots
    if "equipotentials" in subject.layers:
        # Rounded, so that noise draws no line through a field that is flat.
        heights = (shares * _STEPS).round(6).tolist()
        for corners in mesh.triangles:
            scene.add(*_crossings([(at, heights[cell]) for cell, at in corners]))
    if "currents" in subject.layers:
        levels = shares.tolist()
        for (one, start), (other, end) in mesh.pairs:
            if abs(drop := levels[one] - levels[other]) > 0.002:
                middle = (start + end) / 2
                tip = (end - start) * math.copysign(0.15 * min(2 * abs(drop), 1) ** 0.5, drop)
                head = (middle + tip, middle + tip * (-0.8 + 0.75j), middle + tip * (-0.8 - 0.75j))
                scene.add(Polygon(head, _ARROW))


def cage_equipotentials(game: BirdCage, subject: Subject, layout: Layout) -> Iterator[Line]:
    """Across each square of four nodes, or of two and a terminal's bar, unless one of them floats."""
    alpha, beta = game.terminal_nodes
    inner = np.arange(beta + 1, alpha).reshape(-1, game.size).tolist()
    rows = []
    for nodes in ([beta] * game.size, *inner, [alpha] * game.size):
        places = (complex(at * layout.pitch, layout.nodes[node].imag) for at, node in enumerate(nodes))
        rows.append(list(zip(places, (subject.volts(game.node_names[node]) for node in nodes), strict=True)))
    for lower, upper in pairwise(rows):
        for (one, two), (four, three) in zip(pairwise(lower), pairwise(upper), strict=True):
            square = [
                (at, round(float(volts) / subject.scale.high * _STEPS, 6))
                for at, volts in (one, two, three, four)
                if volts is not None
            ]
            if len(square) == 4:
                middle = sum(at for at, _ in square) / 4, sum(height for _, height in square) / 4
                for side in pairwise([*square, square[0]]):
                    yield from _crossings([*side, middle])


def link_equipotentials(game: SwitchingGame, subject: Subject, layout: Layout) -> Iterator[Line]:
    """A graph has no surface, so a link has a tick for each that lies between its ends' voltages."""
    for state, route, *ends in zip(subject.position.board.tolist(), layout.links, *game.ends, strict=True):
        tail, head = (subject.volts(game.node_names[node]) for node in ends)
        if state != FREE or tail is None or head is None:
            continue
        first, last = (round(float(volts) / subject.scale.high * _STEPS, 6) for volts in (tail, head))
        for level in range(math.floor(min(first, last)) + 1, math.ceil(max(first, last))):
            at, way = _in_sight(route, (level - first) / (last - first), layout.pitch)
            yield Line([at - way * 0.11j * layout.pitch, at + way * 0.11j * layout.pitch], _LINE, 1.5)


def _in_sight(route: list[complex], share: float, pitch: float) -> tuple[complex, complex]:
    """The point at this share of what a link's nodes and its label leave uncovered, and the way there."""
    lengths, half = np.cumsum([0, *np.abs(np.diff(route))]), len(route) // 2
    across = (route[half] - route[half - 1]) / abs(route[half] - route[half - 1])
    node = 0.19 * pitch
    label = pitch / max(abs(across.real) / 0.29, abs(across.imag) / 0.17)
    label = min(label, lengths[-1] / 2 - node) * (pitch >= SMALLEST_LABELLED)
    along = node + share * (lengths[-1] - 2 * node - 2 * label)
    along += 2 * label * (along > (lengths[half - 1] + lengths[half]) / 2 - label)
    piece = min(max(int(np.searchsorted(lengths, along)), 1), len(route) - 1)
    way = (route[piece] - route[piece - 1]) / abs(route[piece] - route[piece - 1])
    return route[piece] - way * float(lengths[piece] - along), way


def equipotential_keys(subject: Subject) -> list[Key]:
    if not (subject.solved and "equipotentials" in subject.layers):
        return []
    step = si((subject.scale.high - subject.scale.low) / _STEPS, "V")
    return [line_key(f"equipotentials, {step} apart", _LINE, 1.2)]


def _crossings(corners: Sequence[tuple[complex, float]]) -> Iterator[Line]:
    """Where whole heights cross a triangle, over which the field is taken to be linear."""
    (low_at, low), (mid_at, mid), (high_at, high) = sorted(corners, key=lambda corner: corner[1])
    for level in range(math.floor(low) + 1, min(math.floor(high), _STEPS - 1) + 1):
        across = low_at + (high_at - low_at) * (level - low) / (high - low)
        if level <= mid:
            yield Line([across, low_at + (mid_at - low_at) * ((level - low) / (mid - low))], _LINE, 1.0)
        else:
            yield Line([across, mid_at + (high_at - mid_at) * ((level - mid) / (high - mid))], _LINE, 1.0)
