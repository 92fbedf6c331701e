"""A scene as a matplotlib figure, for PNG and PDF."""

import io
import warnings
from collections.abc import Callable
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib import patches, rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from hexanalog.basics.phrases import printable
from hexanalog.views.pictures.scene import (
    BASELINE,
    Circle,
    Label,
    Line,
    Pixels,
    Polygon,
    Scene,
    Shape,
    dashes,
)

_PIXELS_PER_INCH = 72  # so that a pixel of the scene is one point
_LONGEST_SIDE = 4000  # of a PNG, in pixels
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}


def to_figure(scene: Scene) -> Figure:
    start, end = scene.page
    figure = Figure(figsize=((end - start).real / _PIXELS_PER_INCH, (end - start).imag / _PIXELS_PER_INCH))
    draw_scene(scene, figure.add_axes((0, 0, 1, 1)))
    return figure


class _Scaler(Artist):
    """Matplotlib keeps widths and fonts in points. This is drawn first, and fits them to the Axes' size."""

    def __init__(self, axes: Axes, sized: list[tuple[Callable[[Any], object], Any]]) -> None:
        super().__init__()
        self._to_pixels, self._sized = axes.transData, sized
        self.set(zorder=-1, in_layout=False)

    def draw(self, renderer: Any) -> None:
        (left, _), (right, _) = self._to_pixels.transform([(0, 0), (1, 0)])
        for resize, size in self._sized:
            resize(size * abs(right - left) / renderer.points_to_pixels(1))


class SteadyLayout(ConstrainedLayoutEngine):
    """Matplotlib's solver varies in its last digits from run to run, and an SVG's ids would show that."""

    def execute(self, fig: Figure) -> None:
        super().execute(fig)
        for axes in fig.axes:
            axes.set_position(Bbox(axes.get_position(original=True).get_points().round(8)))
            axes.set_in_layout(True)


def draw_scene(scene: Scene, axes: Axes) -> Axes:
    (start, end), sized = scene.page, list[tuple[Callable[[Any], object], Any]]()
    axes.set_axis_off()
    # Neighbouring shapes of one sort go into one collection, which draws far faster than single patches.
    for layer, (_, run) in enumerate(groupby(scene.shapes, _sort)):
        shapes = list(run)
        if drawn := [_patch(shape) for shape in shapes if not isinstance(shape, Label | Pixels)]:
            collection = PatchCollection(drawn, match_original=True, zorder=layer, joinstyle="round")
            collection.set_capstyle("round" if _sort(shapes[0]) == "round" else "butt")
            axes.add_collection(collection, autolim=False)
            sized.append((collection.set_linewidth, np.array([patch.get_linewidth() for patch in drawn])))
        for corner, size, colours in (shape for shape in shapes if isinstance(shape, Pixels)):
            extent = (corner.real, (corner + size).real, (corner + size).imag, corner.imag)
            axes.imshow(colours, extent=extent, aspect="auto", zorder=layer - 0.5)
        for label in (shape for shape in shapes if isinstance(shape, Label)):
            text = axes.text(
                label.at.real,
                label.at.imag + BASELINE * label.size,
                printable(label.text),
                size=label.size,
                color=label.colour,
                ha={"start": "left", "middle": "center", "end": "right"}[label.anchor],
                weight="bold" if label.bold else "normal",
                family="DejaVu Sans",
                parse_math=False,
                usetex=False,
                zorder=layer,
                in_layout=False,
            )
            sized.append((text.set_fontsize, label.size))
    axes.add_artist(_Scaler(axes, sized))
    axes.set(xlim=(start.real, end.real), ylim=(end.imag, start.imag), aspect="equal")
    return axes


def save_figure(figure: Figure, suffix: str) -> bytes:
    """The same figure always gives the same bytes."""
    out = io.BytesIO()
    dpi = min(2 * _PIXELS_PER_INCH, _LONGEST_SIDE / max(figure.get_size_inches()))
    with rc_context({"svg.hashsalt": "hexanalog", "pdf.fonttype": 42}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(out, format=suffix, dpi=dpi, facecolor="white", metadata=_UNDATED[suffix])
    return out.getvalue()


def _sort(shape: Shape) -> str:
    if isinstance(shape, Label):
        return "text"
    return "round" if isinstance(shape, Line) and shape.round_ends and not shape.dashed else "butt"


def _patch(shape: Line | Polygon | Circle) -> patches.Patch:
    patch: patches.Patch
    if isinstance(shape, Circle):
        patch = patches.Circle((shape.centre.real, shape.centre.imag), shape.radius)
    else:
        points = [(point.real, point.imag) for point in shape.points]
        patch = patches.Polygon(points) if isinstance(shape, Polygon) else patches.PathPatch(Path(points))
    fill = "none" if isinstance(shape, Line) else shape.fill
    patch.set(facecolor=fill, edgecolor=shape.stroke, linewidth=shape.width)
    if not isinstance(shape, Polygon) and shape.dashed:
        patch.set_linestyle((0, tuple(length / shape.width for length in dashes(shape.width))))
    return patch
