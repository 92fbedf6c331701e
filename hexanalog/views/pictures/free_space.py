"""Room for the tags of a schematic, which stand beside their links."""

from collections.abc import Callable

import numpy as np

from hexanalog.views.pictures.graph_layout import NODE_RADIUS, Layout
from hexanalog.views.pictures.link_routes import points_along
from hexanalog.views.pictures.scene import Scene, Shape

_POINTS_PER_LINE = 15
_SLIDES = (0, 25, -25, 50, -50)  # along the link from its middle, best first
_MARGIN = 4


class FreeSpace:
    """Puts tags beside their links, each where it covers the least of what is there.

    What is there is kept as a cloud of points: along the wires, round the nodes and over the earlier tags.
    """

    def __init__(self, layout: Layout) -> None:
        wires = [points_along(route, _POINTS_PER_LINE) for route in layout.links]
        unit_circle = np.exp(2j * np.pi * np.linspace(0, 1, _POINTS_PER_LINE))
        rims = [node + unit_circle * layout.pitch * NODE_RADIUS for node in layout.nodes]
        self._taken = np.concatenate([*wires, *rims])

    def place(
        self, tag: Callable[[complex], list[Shape]], at: complex, way: complex, clearance: float
    ) -> list[Shape]:
        """`tag` draws round a point. The link runs through `at`, in the direction `way`."""
        sample = tag(0)
        if not sample:
            return []
        _, half_size = Scene(sample).bounds()
        aside = _right_or_up(way)
        aside *= clearance + abs(aside.real) * half_size.real + abs(aside.imag) * half_size.imag
        centres = [at + side * aside + slide * way for slide in _SLIDES for side in (1, -1)]
        best = min(centres, key=lambda centre: self._points_under(centre, half_size))
        self._take(best, half_size)
        return tag(best)

    def _points_under(self, centre: complex, half_size: complex) -> int:
        offsets = self._taken - centre
        is_within_width = abs(offsets.real) < half_size.real + _MARGIN
        is_within_height = abs(offsets.imag) < half_size.imag + _MARGIN
        return int(np.count_nonzero(is_within_width & is_within_height))

    def _take(self, centre: complex, half_size: complex) -> None:
        steps = np.linspace(-1, 1, 5)
        grid = np.add.outer(steps * half_size.real, 1j * steps * half_size.imag)
        self._taken = np.append(self._taken, centre + grid)


def _right_or_up(way: complex) -> complex:
    """Of the two directions across a link, the one to the page's right, or upwards if the link is level."""
    across = way * 1j
    return across if across.real - 0.1 * across.imag > 0 else way * -1j
