"""The line that each link of a graph takes between its nodes, and where on it the label goes."""

import cmath
from collections import defaultdict
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from hexanalog.basics.arrays import Floats
from hexanalog.games.switching import SwitchingGame

# How far along its link a label may stand, best first.
_SHARES = np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.27, 0.73, 0.2, 0.8])
# In pitches: the largest label with a margin, and how far its middle should be from a wire and a node.
_LABEL_WIDTH, _LABEL_HEIGHT, _FROM_WIRE, _FROM_NODE = 0.58, 0.34, 0.3, 0.45
_ROUNDS = 3


def straight_part(route: list[complex]) -> tuple[complex, complex]:
    return route[len(route) // 2 - 1], route[len(route) // 2]


def middle(route: list[complex]) -> complex:
    return sum(straight_part(route)) / 2


def routes_between(game: SwitchingGame, nodes: list[complex], pitch: float) -> list[list[complex]]:
    """Straight lines, except that parallel links fan out and a loop stands beside its node."""
    pairs = list(zip(*(ends.tolist() for ends in game.ends), strict=True))
    bundles: dict[tuple[int, int], list[int]] = defaultdict(list)
    for link, (tail, head) in enumerate(pairs):
        bundles[min(tail, head), max(tail, head)].append(link)
    centre = sum(nodes) / len(nodes)
    routes: list[list[complex]] = [[] for _ in pairs]
    for (low, high), links in bundles.items():
        start, end = nodes[low], nodes[high]
        for rank, link in enumerate(links):
            if low == high:
                out = cmath.rect(pitch, cmath.phase(start - centre) + 1.3 * rank + 0.9)
                route = [start, start + out * (0.62 + 0.3j), start + out * (0.62 - 0.3j), start]
            else:
                along = end - start
                aside = along / abs(along) * 1j * pitch * 0.5 * (rank - (len(links) - 1) / 2)
                if not aside and _passes_a_node(start, end, nodes, pitch):
                    aside = along / abs(along) * 1j * pitch * 0.45
                bends = [start + along * 0.24 + aside, end - along * 0.24 + aside] if aside else []
                route = [start, *bends, end]
            routes[link] = route if pairs[link][0] == low else route[::-1]
    return routes


def links_cross(game: SwitchingGame, nodes: list[complex]) -> bool:
    tails, heads = (np.array(nodes)[ends] for ends in game.ends)
    tail_side, head_side = (
        ((ends - tails[:, None]) * (heads - tails).conj()[:, None]).imag for ends in (tails, heads)
    )
    straddles = tail_side * head_side < -1e-9
    return bool((straddles & straddles.T).any())


def _passes_a_node(start: complex, end: complex, nodes: list[complex], pitch: float) -> bool:
    relative = ((node - start) / (end - start) for node in nodes)
    between = (place for place in relative if 0.02 < place.real < 0.98)
    return any(abs(place.imag * (end - start)) < pitch * 0.2 for place in between)


def cleared(routes: list[list[complex]], nodes: list[complex], pitch: float) -> list[list[complex]]:
    """Slide the middle of each link, where its label goes, clear of other links and their labels."""
    slid = []
    for route, share in zip(routes, _label_shares(routes, nodes, pitch), strict=True):
        start, end = straight_part(route)
        label = start + (end - start) * share
        half = (end - start) * min(0.28 * pitch / abs(end - start), 0.9 * min(share, 1 - share))
        added = [] if share == 0.5 else [label - half, label + half]
        slid.append([*route[: len(route) // 2], *added, *route[len(route) // 2 :]])
    return slid


def _label_shares(routes: list[list[complex]], nodes: list[complex], pitch: float) -> list[float]:
    steps = np.linspace(0, 1, 25)
    wires = [np.concatenate([one + (two - one) * steps for one, two in pairwise(route)]) for route in routes]
    places = np.array([start + (end - start) * _SHARES for start, end in map(straight_part, routes)])

    def crowding(link: int, things: NDArray[np.complex128], wanted: float) -> Floats:
        nearest = np.abs(places[link, :, None] - things).min(axis=1, initial=np.inf)
        return np.asarray(np.maximum(1 - nearest / (wanted * pitch), 0))

    # A label over a wire can still be read, so that counts for less.
    fixed = [
        0.3 * crowding(link, np.concatenate([[], *wires[:link], *wires[link + 1 :]]), _FROM_WIRE)
        + crowding(link, np.array(nodes), _FROM_NODE)
        for link in range(len(routes))
    ]
    chosen = np.argmin(fixed, axis=1)
    for link in list(range(len(routes))) * _ROUNDS:
        away = (places[link, :, None] - np.delete(places[range(len(routes)), chosen], link)) / pitch
        apart = np.maximum(abs(away.real) / _LABEL_WIDTH, abs(away.imag) / _LABEL_HEIGHT)
        chosen[link] = (fixed[link] + 3 * np.maximum(1 - apart, 0).sum(axis=1)).round(2).argmin()
    return list(_SHARES[chosen].tolist())
