"""A scene as a matplotlib figure, for PNG and PDF."""

import io
import warnings
from collections.abc import Callable
from itertools import groupby
from typing import Any, Literal, NamedTuple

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
_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}

_CapStyle = Literal["round", "butt"]


def to_figure(scene: Scene) -> Figure:
    top_left, bottom_right = scene.page
    size = bottom_right - top_left
    figure = Figure(figsize=(size.real / _PIXELS_PER_INCH, size.imag / _PIXELS_PER_INCH))
    draw_scene(scene, figure.add_axes((0, 0, 1, 1)))
    return figure


class _Size(NamedTuple):
    """A font's size or some lines' widths, in the scene's pixels."""

    pixels: Any
    set_in_points: Callable[[Any], object]


class _Scaler(Artist):
    """Matplotlib keeps widths and fonts in points. This is drawn first, and fits them to the Axes' size."""

    def __init__(self, axes: Axes, sizes: list[_Size]) -> None:
        super().__init__()
        self._to_display = axes.transData
        self._sizes = sizes
        self.set(zorder=-1, in_layout=False)

    def draw(self, renderer: Any) -> None:
        (left, _), (right, _) = self._to_display.transform([(0, 0), (1, 0)])
        dots_per_pixel = abs(right - left)
        dots_per_point = renderer.points_to_pixels(1)
        for size in self._sizes:
            size.set_in_points(size.pixels * dots_per_pixel / dots_per_point)


class SteadyLayout(ConstrainedLayoutEngine):
    """Matplotlib's solver varies in its last digits from run to run, and an SVG's ids would show that."""

    def execute(self, fig: Figure) -> None:
        super().execute(fig)
        for axes in fig.axes:
            axes.set_position(Bbox(axes.get_position(original=True).get_points().round(8)))
            axes.set_in_layout(True)


def draw_scene(scene: Scene, axes: Axes) -> Axes:
    top_left, bottom_right = scene.page
    axes.set_axis_off()
    sizes = []
    # Neighbouring shapes of one style go into one collection, which draws far faster than single patches.
    for layer, (cap_style, run) in enumerate(groupby(scene.shapes, _cap_style)):
        outlined = []
        for shape in run:
            if isinstance(shape, Label):
                sizes.append(_draw_label(axes, shape, layer))
            elif isinstance(shape, Pixels):
                _draw_pixels(axes, shape, layer)
            else:
                outlined.append(_patch(shape))
        if cap_style and outlined:
            sizes.append(_draw_patches(axes, outlined, cap_style, layer))
    axes.add_artist(_Scaler(axes, sizes))
    axes.set(xlim=(top_left.real, bottom_right.real), ylim=(bottom_right.imag, top_left.imag), aspect="equal")
    return axes


def _draw_patches(axes: Axes, outlined: list[patches.Patch], cap_style: _CapStyle, layer: int) -> _Size:
    collection = PatchCollection(outlined, match_original=True, zorder=layer, joinstyle="round")
    collection.set_capstyle(cap_style)
    axes.add_collection(collection, autolim=False)
    widths = np.array([patch.get_linewidth() for patch in outlined])
    return _Size(widths, collection.set_linewidth)


def _draw_pixels(axes: Axes, pixels: Pixels, layer: int) -> None:
    """They go under the patches of their layer."""
    top_left = pixels.corner
    bottom_right = top_left + pixels.size
    extent = (top_left.real, bottom_right.real, bottom_right.imag, top_left.imag)
    axes.imshow(pixels.colours, extent=extent, aspect="auto", zorder=layer - 0.5)


def _draw_label(axes: Axes, label: Label, layer: int) -> _Size:
    text = axes.text(
        label.at.real,
        label.at.imag + BASELINE * label.size,
        printable(label.text),
        size=label.size,
        color=label.colour,
        ha=_ALIGNMENTS[label.anchor],
        weight="bold" if label.bold else "normal",
        family="DejaVu Sans",
        parse_math=False,
        usetex=False,
        zorder=layer,
        in_layout=False,
    )
    return _Size(label.size, text.set_fontsize)


def save_figure(figure: Figure, suffix: str) -> bytes:
    """The same figure always gives the same bytes."""
    out = io.BytesIO()
    dpi = min(2 * _PIXELS_PER_INCH, _LONGEST_SIDE / max(figure.get_size_inches()))
    with rc_context({"svg.hashsalt": "hexanalog", "pdf.fonttype": 42}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(out, format=suffix, dpi=dpi, facecolor="white", metadata=_UNDATED[suffix])
    return out.getvalue()


def _cap_style(shape: Shape) -> _CapStyle | None:
    """How the shape's lines end. Text has no lines."""
    if isinstance(shape, Label):
        return None
    if isinstance(shape, Line) and shape.round_ends and not shape.dashed:
        return "round"
    return "butt"


def _patch(shape: Line | Polygon | Circle) -> patches.Patch:
    patch = _unpainted_patch(shape)
    fill = "none" if isinstance(shape, Line) else shape.fill
    patch.set(facecolor=fill, edgecolor=shape.stroke, linewidth=shape.width)
    if not isinstance(shape, Polygon) and shape.dashed:
        dash, gap = dashes(shape.width)
        patch.set_linestyle((0, (dash / shape.width, gap / shape.width)))  # matplotlib counts in line widths
    return patch


def _unpainted_patch(shape: Line | Polygon | Circle) -> patches.Patch:
    if isinstance(shape, Circle):
        return patches.Circle((shape.centre.real, shape.centre.imag), shape.radius)
    points = [(point.real, point.imag) for point in shape.points]
    if isinstance(shape, Polygon):
        return patches.Polygon(points)
    return patches.PathPatch(Path(points))
