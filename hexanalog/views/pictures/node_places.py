"""Places for the nodes of a graph, at no particular scale."""

import cmath
import math
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from hexanalog.games.switching import SwitchingGame
from hexanalog.views.pictures.link_routes import link_ends

if TYPE_CHECKING:
    import networkx as nx

_ATTEMPTS = 8
_MOST_NODES_FOR_SEVERAL_ATTEMPTS = 40
_LEAST_SPACING = 0.6  # as a share of the median link's length
_SPACING_ROUNDS = 50
_SPACING_RATE = 0.3

_Distances = dict[int, dict[int, float]]


@lru_cache(maxsize=8)
def node_places(game: SwitchingGame) -> list[complex]:
    """Distances on the page follow distances in the graph, and the first terminal is above the second.

    This is Kamada and Kawai's spring layout. It finds only a local minimum, so a small graph gets several
    attempts, and the least distorted is kept.
    """
    import networkx as nx

    graph: nx.Graph[int] = nx.empty_graph(len(game.node_names))
    graph.add_edges_from(link_ends(game))
    wanted = _graph_distances(graph)
    alpha, beta = game.terminal_nodes
    depths = [(wanted[alpha][node] - wanted[beta][node]) / 2 for node in graph]

    attempts = _ATTEMPTS if len(graph) <= _MOST_NODES_FOR_SEVERAL_ATTEMPTS else 1
    best: list[complex] = []
    least_distortion = math.inf
    for seed in range(attempts):
        places = _spring_layout(graph, wanted, depths, seed)
        distortion = _distortion(places, wanted)
        if not best or distortion < least_distortion - 1e-6:
            best = places
            least_distortion = distortion

    places = _spaced(best, graph.edges)
    turn_upright = cmath.rect(1, math.pi / 2 - cmath.phase(places[beta] - places[alpha]))
    return [place * turn_upright for place in places]


def _graph_distances(graph: "nx.Graph[int]") -> _Distances:
    """The fewest links between each two nodes, or a middling distance if no route joins them."""
    import networkx as nx

    steps = dict(nx.all_pairs_shortest_path_length(graph))
    diameter = max(max(row.values()) for row in steps.values())
    unconnected = diameter * 0.6 + 1
    return {one: {other: steps[one].get(other, unconnected) for other in graph} for one in graph}


def _spring_layout(
    graph: "nx.Graph[int]", wanted: _Distances, depths: list[float], seed: int
) -> list[complex]:
    """Each node starts at its depth between the terminals, and at a random place across the page."""
    import networkx as nx

    across = np.random.default_rng(seed).normal(size=len(graph))
    start = {node: (across[node], depths[node]) for node in graph}
    found = nx.kamada_kawai_layout(graph, dist=wanted, pos=start)
    return [complex(*found[node]) for node in graph]


def _distortion(places: list[complex], wanted: _Distances) -> float:
    """How unevenly the wanted distances are scaled: the coefficient of variation of their ratios."""
    ratios = []
    for one, place in enumerate(places):
        ratios += [abs(place - places[other]) / wanted[one][other] for other in range(one)]
    return float(np.std(ratios) / np.mean(ratios))


def _spaced(places: list[complex], links: Iterable[tuple[int, int]]) -> list[complex]:
    """Push apart nodes that nearly touch, since the closest two set the size of every label."""
    at = np.array(places) + 1e-9 * np.arange(len(places))  # so that no two coincide
    lengths = [abs(at[tail] - at[head]) for tail, head in links if tail != head]
    least = _LEAST_SPACING * np.median(lengths or [0])
    for _ in range(_SPACING_ROUNDS):
        offsets = at[:, None] - at
        distances = np.abs(offsets) + np.eye(len(at))  # 1 from itself, to avoid dividing by zero
        pushes = offsets / distances * np.maximum(least - distances, 0)
        at += pushes.sum(axis=1) * _SPACING_RATE
    return list(at.tolist())
