"""A real machine's error at each node, drawn where the node lies on the board."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from hexanalog.basics.phrases import printable
from hexanalog.experiments.real import RealComparison
from hexanalog.games.base import Game
from hexanalog.games.cells import CellGame
from hexanalog.games.position import Position
from hexanalog.games.switching import SwitchingGame
from hexanalog.views.charts import BLUE
from hexanalog.views.colours import ANSWER, INK
from hexanalog.views.pictures.annotation import shortened
from hexanalog.views.pictures.graph_layout import MAX_DRAWN_GRAPH_NODES, Layout, lay_out
from hexanalog.views.pictures.hex_grid import cell_centre
from hexanalog.views.pictures.link_routes import middle

_MOST_NAMED_NODES = 64
_MOST_MAPPED_CELLS = 10_000
# In square points.
_LARGEST_DOT = 900
_ALL_DOTS = 30_000
_SMALLEST_RING = 60


class _Map(NamedTuple):
    nodes: Mapping[str, complex]
    sites: Mapping[str, complex]
    layout: Layout | None = None
    """For a game that is played on links."""

    @property
    def dot_area(self) -> float:
        return min(_LARGEST_DOT, _ALL_DOTS / len(self.nodes))

    @property
    def ring_area(self) -> float:
        """A ring goes round a cell's dot, but sits on a link."""
        return max(self.dot_area * (0.4 if self.layout else 1.35), _SMALLEST_RING)


def draw_errors(comparison: RealComparison, axes: Any) -> None:
    """On the board if the nodes have places there, and otherwise as a sorted curve."""
    position = comparison.ideal.position
    board = _map_of(position.game)
    errors = comparison.errors
    placed_errors = {node: errors[node] for node in board.nodes if node in errors}
    if not placed_errors:
        _draw_sorted(errors, axes)
        return

    title = "Real less ideal, at each node"
    if comparison.kept.trials > 1:
        title += " of the worst position"
    axes.set_title(title)
    if board.layout:
        _draw_links(position, board.layout, axes)
    _draw_dots(placed_errors, board, axes)
    _draw_rings(comparison.ideal.candidates, board, axes, marker="o", edgecolors=INK, label="the ideal move")
    _draw_rings(
        comparison.real.candidates[:1], board, axes, marker="s", edgecolors=ANSWER, label="the real move"
    )
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, frameon=False, markerscale=0.45)
    axes.set_aspect("equal")
    axes.margins(0.1)
    axes.invert_yaxis()
    axes.set_axis_off()


def _map_of(game: Game) -> _Map:
    """It is empty for a board that is too large."""
    if isinstance(game, CellGame) and len(game.sites) <= _MOST_MAPPED_CELLS:
        centres = {site: cell_centre(game, cell, pitch=1) for cell, site in enumerate(game.sites)}
        return _Map(nodes=centres, sites=centres)
    if isinstance(game, SwitchingGame) and len(game.node_names) <= MAX_DRAWN_GRAPH_NODES:
        layout = lay_out(game, pitch=150)
        nodes = dict(zip(game.node_names, layout.nodes, strict=True))
        links = dict(zip(game.sites, map(middle, layout.links), strict=True))
        return _Map(nodes, links, layout)
    return _Map(nodes={}, sites={})


def _draw_sorted(errors: Mapping[str, float], axes: Any) -> None:
    axes.clear()
    axes.set_title("Real less ideal" if errors else "The ideal machine's supply is shorted")
    axes.plot(sorted(errors.values()), color=BLUE)
    axes.set(xlabel="nodes, sorted by error", ylabel="volts")


def _draw_links(position: Position, layout: Layout, axes: Any) -> None:
    game = position.game
    assert isinstance(game, SwitchingGame)
    for route, state in zip(layout.links, position.board, strict=True):
        line = ":" if state == game.state_of("cut") else "-"
        width = 3.5 if state == game.state_of("short") else 1
        axes.plot(np.real(route), np.imag(route), line, color="0.55", linewidth=width, zorder=0)
    for left, right in layout.bars.values():
        axes.plot([left.real, right.real], [left.imag, right.imag], color="0.55", zorder=0)


def _draw_dots(errors: Mapping[str, float], board: _Map, axes: Any) -> None:
    """Red where a node is too high, and blue where it is too low."""
    from matplotlib.ticker import EngFormatter

    places = np.array([board.nodes[node] for node in errors])
    volts = list(errors.values())
    greatest = max(*map(abs, volts), 1e-9)
    shading = {"cmap": "RdBu_r", "vmin": -greatest, "vmax": greatest}
    dots = axes.scatter(places.real, places.imag, s=board.dot_area, c=volts, edgecolors="0.6", **shading)
    axes.figure.colorbar(dots, ax=axes, format=EngFormatter("V"), shrink=0.8)
    if len(errors) > _MOST_NAMED_NODES:
        return
    style = {"ha": "center", "va": "center", "size": 8, "parse_math": False}
    for node, error in errors.items():
        place = board.nodes[node]
        is_dark = abs(error) > 0.6 * greatest
        name = printable(shortened(node, 6))
        axes.text(place.real, place.imag, name, color="white" if is_dark else INK, **style)


def _draw_rings(sites: Sequence[str], board: _Map, axes: Any, **style: str) -> None:
    places = np.array([board.sites[site] for site in sites], complex)
    axes.scatter(places.real, places.imag, s=board.ring_area, facecolors="none", linewidths=2, **style)
