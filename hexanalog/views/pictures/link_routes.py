"""The line that each link of a graph takes between its nodes, and where on it the label goes.

A *route* is an even number of points, from a link's tail to its head. The label stands halfway between the
middle two.
"""

import cmath
from collections import defaultdict
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from hexanalog.basics.arrays import Floats
from hexanalog.games.switching import SwitchingGame
from hexanalog.views.pictures.scene import direction

Points = NDArray[np.complex128]

# How far along its link a label may stand, best first.
_HALFWAY = 0.5
_LABEL_SHARES = np.array([_HALFWAY, 0.42, 0.58, 0.34, 0.66, 0.27, 0.73, 0.2, 0.8])
# In pitches: the largest label with a margin, and how far its middle should be from a wire and a node.
_LABEL_WIDTH = 0.58
_LABEL_HEIGHT = 0.34
_WIRE_CLEARANCE = 0.3
_NODE_CLEARANCE = 0.45
# What it costs a label to lie on these, where a node costs 1. A label over a wire can still be read.
_WIRE_COST = 0.3
_LABEL_COST = 3
_ROUNDS = 3
# In pitches: between parallel links, and how far a link swerves round a node that is in its way.
_PARALLEL_GAP = 0.5
_SWERVE = 0.45
_BEND_SHARE = 0.24  # how far from each end a link bends, as a share of its length
_TOO_NEAR_NODE = 0.2  # in pitches: a link that would pass nearer swerves
# In radians: how far a node's first loop is turned from pointing outwards, and each next one from the last.
_FIRST_LOOP_TURN = 0.9
_NEXT_LOOP_TURN = 1.3


def straight_part(route: list[complex]) -> tuple[complex, complex]:
    half = len(route) // 2
    return route[half - 1], route[half]


def middle(route: list[complex]) -> complex:
    return sum(straight_part(route)) / 2


def halves(route: list[complex]) -> tuple[list[complex], list[complex]]:
    """The points before the middle, and those after it."""
    half = len(route) // 2
    return route[:half], route[half:]


def link_ends(game: SwitchingGame) -> list[tuple[int, int]]:
    """Each link's tail and head."""
    tails, heads = game.ends
    return list(zip(tails.tolist(), heads.tolist(), strict=True))


def routes_between(game: SwitchingGame, nodes: list[complex], pitch: float) -> list[list[complex]]:
    """Straight lines, except that parallel links fan out and a loop stands beside its node."""
    ends = link_ends(game)
    bundles: dict[tuple[int, int], list[int]] = defaultdict(list)
    for link, (tail, head) in enumerate(ends):
        bundles[min(tail, head), max(tail, head)].append(link)

    centre = sum(nodes) / len(nodes)
    routes: list[list[complex]] = [[] for _ in ends]
    for (low, high), links in bundles.items():
        for rank, link in enumerate(links):
            if low == high:
                route = _loop(nodes[low], centre, rank, pitch)
            else:
                lane = rank - (len(links) - 1) / 2
                route = _route_in_lane(nodes[low], nodes[high], lane, nodes, pitch)
            tail, _ = ends[link]
            routes[link] = route if tail == low else route[::-1]
    return routes


def _loop(node: complex, centre: complex, rank: int, pitch: float) -> list[complex]:
    """A triangle that points away from the graph's centre. Each further loop is turned further round."""
    angle = cmath.phase(node - centre) + _NEXT_LOOP_TURN * rank + _FIRST_LOOP_TURN
    outwards = cmath.rect(pitch, angle)
    return [node, node + outwards * (0.62 + 0.3j), node + outwards * (0.62 - 0.3j), node]


def _route_in_lane(
    start: complex, end: complex, lane: float, nodes: list[complex], pitch: float
) -> list[complex]:
    """Lane 0 is the straight line, and the others run beside it."""
    sideways = direction(start, end) * 1j * pitch
    if lane:
        aside = sideways * _PARALLEL_GAP * lane
    elif _passes_a_node(start, end, nodes, pitch):
        aside = sideways * _SWERVE
    else:
        return [start, end]
    to_bend = (end - start) * _BEND_SHARE
    return [start, start + to_bend + aside, end - to_bend + aside, end]


def _passes_a_node(start: complex, end: complex, nodes: list[complex], pitch: float) -> bool:
    along = end - start
    for node in nodes:
        relative = (node - start) / along  # as if the link ran from 0 to 1
        is_between = 0.02 < relative.real < 0.98
        distance_from_line = abs(relative.imag * along)
        if is_between and distance_from_line < pitch * _TOO_NEAR_NODE:
            return True
    return False


def links_cross(game: SwitchingGame, nodes: list[complex]) -> bool:
    """Whether any two would cross if straight: that is, each has its ends on opposite sides of the other."""
    tail_nodes, head_nodes = game.ends
    tails = np.array(nodes)[tail_nodes]
    heads = np.array(nodes)[head_nodes]

    def sides(points: Points) -> Floats:
        """For each link and each point, a cross product, whose sign says on which side the point lies."""
        offsets = points - tails[:, None]
        return np.asarray((offsets * (heads - tails).conj()[:, None]).imag)

    # straddles[i, j]: link j has an end on each side of the line through link i.
    straddles = sides(tails) * sides(heads) < -1e-9
    return bool((straddles & straddles.T).any())


def with_labels_clear(routes: list[list[complex]], nodes: list[complex], pitch: float) -> list[list[complex]]:
    """Slide the middle of each link, where its label goes, clear of other links and their labels."""
    shares = _label_shares(routes, nodes, pitch)
    return [_with_middle_at(route, share, pitch) for route, share in zip(routes, shares, strict=True)]


def _with_middle_at(route: list[complex], share: float, pitch: float) -> list[complex]:
    """The same line, with its label moved to this share of its straight part.

    A label stands between a route's middle two points, so a new point goes in on each side of its place.
    """
    if share == _HALFWAY:
        return route
    start, end = straight_part(route)
    along = end - start
    label = start + along * share
    share_to_nearer_end = min(share, 1 - share)
    reach = along * min(0.28 * pitch / abs(along), 0.9 * share_to_nearer_end)
    before, after = halves(route)
    return [*before, label - reach, label + reach, *after]


def _label_shares(routes: list[list[complex]], nodes: list[complex], pitch: float) -> list[float]:
    """By coordinate descent: each label in turn takes its cheapest place, while the others stay put."""
    places = np.array([start + (end - start) * _LABEL_SHARES for start, end in map(straight_part, routes)])
    fixed_costs = _costs_of_wires_and_nodes(places, routes, nodes, pitch)
    chosen = np.argmin(fixed_costs, axis=1)
    links = range(len(routes))
    for _ in range(_ROUNDS):
        for link in links:
            other_labels = np.delete(places[links, chosen], link)
            costs = fixed_costs[link] + _LABEL_COST * _overlaps(places[link], other_labels, pitch)
            chosen[link] = costs.round(2).argmin()  # rounded, so that the earlier of two near ties wins
    return list(_LABEL_SHARES[chosen].tolist())


def _costs_of_wires_and_nodes(
    places: Points, routes: list[list[complex]], nodes: list[complex], pitch: float
) -> list[Floats]:
    """For each link, what each of its label's places costs."""
    wires = [points_along(route, 25) for route in routes]
    costs = []
    for link, own_places in enumerate(places):
        other_wires = np.concatenate([[], *wires[:link], *wires[link + 1 :]])
        by_wires = _crowding(own_places, other_wires, _WIRE_CLEARANCE * pitch)
        by_nodes = _crowding(own_places, np.array(nodes), _NODE_CLEARANCE * pitch)
        costs.append(_WIRE_COST * by_wires + by_nodes)
    return costs


def points_along(route: list[complex], count: int) -> Points:
    """So many evenly spaced points on each straight piece."""
    steps = np.linspace(0, 1, count)
    return np.concatenate([start + (end - start) * steps for start, end in pairwise(route)])


def _crowding(places: Points, things: Points, clearance: float) -> Floats:
    """For each place: 1 if a thing is right on it, falling to 0 when the nearest is `clearance` away."""
    nearest = np.abs(places[:, None] - things).min(axis=1, initial=np.inf)
    return np.asarray(np.maximum(1 - nearest / clearance, 0))


def _overlaps(places: Points, labels: Points, pitch: float) -> Floats:
    """For each place, how deeply a label there would overlap these others, added up."""
    offsets = (places[:, None] - labels) / pitch
    labels_apart = np.maximum(abs(offsets.real) / _LABEL_WIDTH, abs(offsets.imag) / _LABEL_HEIGHT)
    return np.asarray(np.maximum(1 - labels_apart, 0).sum(axis=1))
