"""Where the nodes and links of a switching game go on the page."""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from hexanalog.basics.errors import TooLargeError
from hexanalog.games.birdcage import BirdCage
from hexanalog.games.coordinates import parse_point
from hexanalog.games.switching import SwitchingGame
from hexanalog.views.pictures.link_routes import link_ends, links_cross, routes_between, with_labels_clear
from hexanalog.views.pictures.node_places import node_places

MAX_DRAWN_GRAPH_NODES = 300
NODE_RADIUS = 0.16  # in pitches
_SMALLEST_LABELLED_PITCH = 80
_MOST_LINKS_TO_UNTANGLE = 400
# In pixels. A graph may outgrow its usual size if that makes room for labels.
_GREATEST_CAGE_WIDTH = 1500
_USUAL_GRAPH_SIZE = 1600
_GREATEST_GRAPH_SIZE = 4000
# In pitches, between the nearest two nodes.
_PLAIN_SPACING = 1.3
_TANGLED_SPACING = 1.75


class Layout(NamedTuple):
    nodes: list[complex]
    links: list[list[complex]]
    """Each link's route, from its tail to its head."""
    bars: dict[int, tuple[complex, complex]]
    """The ends of the nodes that are drawn as bars: a cage's terminals."""
    pitch: float
    """The length of a short link."""

    @property
    def has_room_for_labels(self) -> bool:
        return self.pitch >= _SMALLEST_LABELLED_PITCH


@lru_cache(maxsize=8)
def lay_out(game: SwitchingGame, pitch: float) -> Layout:
    """The supply's terminal is at the top, and ground at the bottom. A large board gets a smaller pitch."""
    if isinstance(game, BirdCage):
        return _cage_layout(game, min(pitch, _GREATEST_CAGE_WIDTH / game.size))
    check_drawable(game)
    return _graph_layout(game, pitch)


def check_drawable(game: SwitchingGame) -> None:
    if not isinstance(game, BirdCage) and len(game.node_names) > MAX_DRAWN_GRAPH_NODES:
        raise TooLargeError(f"Too large to draw: pictures of graphs go up to {MAX_DRAWN_GRAPH_NODES} nodes.")


def _graph_layout(game: SwitchingGame, pitch: float) -> Layout:
    places = node_places(game)
    distances = [abs(one - other) for one, other in combinations(places, 2)]
    spacing = _TANGLED_SPACING if _is_tangled(game, places) else _PLAIN_SPACING
    stretch = _stretch(min(distances), max(distances), wanted_nearest=spacing * pitch)
    nodes = [place * stretch for place in places]

    nearest = min(distances) * stretch
    pitch = min(pitch, max(nearest, pitch / 3))
    layout = Layout(nodes, routes_between(game, nodes, pitch), bars={}, pitch=pitch)
    if layout.has_room_for_labels and len(layout.links) <= _MOST_LINKS_TO_UNTANGLE:
        return layout._replace(links=with_labels_clear(layout.links, nodes, pitch))
    return layout


def _is_tangled(game: SwitchingGame, places: list[complex]) -> bool:
    """Whether the links need more room: parallel ones to fan out, or crossing ones to slide their labels."""
    ends = link_ends(game)
    has_parallel_links = len(set(map(frozenset, ends))) < len(ends)
    if has_parallel_links:
        return True
    return len(ends) <= _MOST_LINKS_TO_UNTANGLE and links_cross(game, places)


def _stretch(nearest: float, farthest: float, wanted_nearest: float) -> float:
    """The scale that puts the nearest two nodes as far apart as wanted, if the page allows."""
    nearest = max(nearest, 1e-3 * farthest)
    allowed = _USUAL_GRAPH_SIZE / farthest
    enough_for_labels = (_SMALLEST_LABELLED_PITCH + 1) / nearest
    if enough_for_labels * farthest < _GREATEST_GRAPH_SIZE:
        allowed = max(allowed, enough_for_labels)
    return min(wanted_nearest / nearest, allowed)


def _cage_layout(game: BirdCage, pitch: float) -> Layout:
    """Nodes and links alternate on the cage's grid, so a link is two columns or rows long."""

    def place(column: float, row: float) -> complex:
        return complex(column, -row) * pitch / 2

    def route(column: int, row: int) -> list[complex]:
        is_upright = column % 2 == 0
        if is_upright:
            return [place(column, row + 1), place(column, row - 1)]
        return [place(column - 1, row), place(column + 1, row)]

    alpha, beta = game.terminal_nodes
    bar_rows = {alpha: game.width, beta: -1}
    bar_left = -0.4
    bar_right = game.width - 0.6
    bars = {node: (place(bar_left, row), place(bar_right, row)) for node, row in bar_rows.items()}
    nodes = []
    for node, name in enumerate(game.node_names):
        column, row = parse_point(name) or (bar_left, bar_rows[node])
        nodes.append(place(column, row))
    columns, rows = game.link_points
    links = list(map(route, columns.tolist(), rows.tolist()))
    return Layout(nodes, links, bars, pitch)
