"""Where the nodes and links of a switching game go on the page."""

import cmath
import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hexanalog.basics.errors import TooLargeError
from hexanalog.games.birdcage import BirdCage
from hexanalog.games.coordinates import parse_point
from hexanalog.games.switching import SwitchingGame
from hexanalog.views.pictures.link_routes import cleared, links_cross, routes_between
from hexanalog.views.pictures.scene import Scene, Shape

MAX_DRAWN_GRAPH_NODES = 300
SMALLEST_LABELLED = 80
_MOST_CLEARED_LINKS = 400


class Layout(NamedTuple):
    nodes: list[complex]
    links: list[list[complex]]  # from tail to head, with a straight part between the middle points
    bars: dict[int, tuple[complex, complex]]  # nodes that are drawn as bars
    pitch: float  # the length of a short link


class FreeSpace:
    """Puts tags beside their links, each where it covers the least of what is there."""

    def __init__(self, layout: Layout) -> None:
        steps = np.linspace(0, 1, 15)
        wires = [start + (end - start) * steps for route in layout.links for start, end in pairwise(route)]
        rim = np.exp(2j * np.pi * steps) * layout.pitch * 0.16
        self._taken = np.concatenate([*wires, *(node + rim for node in layout.nodes)])

    def place(
        self, tag: Callable[[complex], list[Shape]], at: complex, way: complex, clearance: float
    ) -> list[Shape]:
        if not (sample := tag(0)):
            return []
        _, half = Scene(sample).bounds()
        aside = way * 1j if (way * 1j).real - 0.1 * (way * 1j).imag > 0 else way * -1j  # right, or else up
        aside *= clearance + abs(aside.real) * half.real + abs(aside.imag) * half.imag
        spots = [at + side * aside + slide * way for slide in (0, 25, -25, 50, -50) for side in (1, -1)]

        def covered(spot: complex) -> int:
            near = self._taken - spot
            return int(np.count_nonzero((abs(near.real) < half.real + 4) & (abs(near.imag) < half.imag + 4)))

        best = min(spots, key=covered)
        grid = np.linspace(-1, 1, 5)
        self._taken = np.append(self._taken, best + np.add.outer(grid * half.real, 1j * grid * half.imag))
        return tag(best)


@lru_cache(maxsize=8)
def lay_out(game: SwitchingGame, pitch: float) -> Layout:
    """The supply's terminal is at the top, and ground at the bottom."""
    if isinstance(game, BirdCage):
        return _cage(game, min(pitch, 1500 / game.size))
    check_drawable(game)
    nodes = _node_places(game)
    distances = [abs(one - other) for index, one in enumerate(nodes) for other in nodes[:index]]
    reach = max(distances)
    pairs = {frozenset(pair) for pair in zip(*(ends.tolist() for ends in game.ends), strict=True)}
    few = len(game.site_names) <= _MOST_CLEARED_LINKS
    # Parallel links fan out, and links that cross slide their labels.
    roominess = 1.3 if len(pairs) == len(game.site_names) and not (few and links_cross(game, nodes)) else 1.75
    nearest = max(min(distances), 1e-3 * reach)
    labelled = (SMALLEST_LABELLED + 1) / nearest  # which is worth a larger page, up to a point
    stretch = min(roominess * pitch / nearest, max(1600 / reach, labelled * (labelled * reach < 4000)))
    nodes = [node * stretch for node in nodes]
    pitch = min(pitch, max(min(distances) * stretch, pitch / 3))
    routes = routes_between(game, nodes, pitch)
    can_clear = few and pitch >= SMALLEST_LABELLED
    return Layout(nodes, cleared(routes, nodes, pitch) if can_clear else routes, {}, pitch)


def check_drawable(game: SwitchingGame) -> None:
    if not isinstance(game, BirdCage) and len(game.node_names) > MAX_DRAWN_GRAPH_NODES:
        raise TooLargeError(f"Too large to draw: pictures of graphs go up to {MAX_DRAWN_GRAPH_NODES} nodes.")


def _cage(game: BirdCage, pitch: float) -> Layout:
    def place(column: float, row: float) -> complex:
        return complex(column, -row) * pitch / 2

    alpha, beta = game.terminal_nodes
    rows = {alpha: game.width, beta: -1}
    bars = {node: (place(-0.4, row), place(game.width - 0.6, row)) for node, row in rows.items()}
    nodes = [place(*parse_point(name) or (-0.4, rows[node])) for node, name in enumerate(game.node_names)]
    links = [
        [place(column - 1, row), place(column + 1, row)]
        if column % 2
        else [place(column, row + 1), place(column, row - 1)]
        for column, row in zip(*(axis.tolist() for axis in game.link_points), strict=True)
    ]
    return Layout(nodes, links, bars, pitch)


@lru_cache(maxsize=8)
def _node_places(game: SwitchingGame) -> list[complex]:
    """Distances on the page follow distances in the graph, from a start that follows the voltages."""
    import networkx as nx

    count, (alpha, beta) = len(game.node_names), game.terminal_nodes
    graph: nx.Graph[int] = nx.empty_graph(count)
    graph.add_edges_from(zip(*(ends.tolist() for ends in game.ends), strict=True))
    steps = dict(nx.all_pairs_shortest_path_length(graph))
    apart = max(max(row.values()) for row in steps.values()) * 0.6 + 1
    wanted = {one: {other: steps[one].get(other, apart) for other in graph} for one in graph}
    depth = [wanted[alpha][node] - wanted[beta][node] for node in graph]

    least_strain, best = math.inf, list[complex]()
    for seed in range(8 if count <= 40 else 1):
        jitter = np.random.default_rng(seed).normal(size=count)
        start = {node: (jitter[node], depth[node] / 2) for node in graph}
        found = nx.kamada_kawai_layout(graph, dist=wanted, pos=start)
        places = [complex(*found[node]) for node in graph]
        pairs = ((one, other) for one in graph for other in range(one))
        ratios = [abs(places[one] - places[other]) / wanted[one][other] for one, other in pairs]
        strain = float(np.std(ratios) / np.mean(ratios))
        if not best or strain < least_strain - 1e-6:
            least_strain, best = strain, places
    places = _spaced(best, graph.edges)
    turn = cmath.rect(1, math.pi / 2 - cmath.phase(places[beta] - places[alpha]))
    return [place * turn for place in places]


def _spaced(places: list[complex], links: Iterable[tuple[int, int]]) -> list[complex]:
    """Push apart nodes that nearly touch, since the closest two set the size of every label."""
    at = np.array(places) + 1e-9 * np.arange(len(places))
    least = 0.6 * np.median([abs(at[one] - at[other]) for one, other in links if one != other] or [0])
    for _ in range(50):
        away = at[:, None] - at
        apart = np.abs(away) + np.eye(len(at))
        at += (away / apart * np.maximum(least - apart, 0)).sum(axis=1) * 0.3
    return list(at.tolist())
