"""A scene as SVG."""

import base64
import io
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import groupby

import numpy as np

from hexanalog.basics.phrases import printable
from hexanalog.views.colours import PAPER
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

_MERGED_FROM = 30


def svg_text(scene: Scene, margin: float, *, merged: bool) -> str:
    start, end = scene.bounds(margin)
    width, height = (end - start).real, (end - start).imag
    box = f'x="{start.real:.0f}" y="{start.imag:.0f}" width="{width:.0f}" height="{height:.0f}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" '
            f'width="{width:.0f}" height="{height:.0f}" '
            f'viewBox="{start.real:.0f} {start.imag:.0f} {width:.0f} {height:.0f}" '
            'font-family="DejaVu Sans, Verdana, Helvetica, Arial, sans-serif" stroke-linejoin="round">',
            f"<title>{escape(printable(scene.title))}</title>",
            f'<rect {box} fill="{PAPER}"/>',
            *(_merged(scene.shapes) if merged else map(_element, scene.shapes)),
            "</svg>\n",
        ]
    )


def _image(shape: Pixels) -> str:
    from PIL import Image

    png = io.BytesIO()
    Image.fromarray(shape.colours).save(png, "PNG")
    return (
        f'<image x="{shape.corner.real:.1f}" y="{shape.corner.imag:.1f}" width="{shape.size.real:.1f}" '
        f'height="{shape.size.imag:.1f}" preserveAspectRatio="none" '
        f'href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>'
    )


def _merged(shapes: Sequence[Shape]) -> Iterator[str]:
    """A long run of lines or arrowheads in one style is one path."""
    for style, group in groupby(shapes, _shared_style):
        run = list(group)
        if style is None or len(run) < _MERGED_FROM:
            yield from map(_element, run)
        else:
            drawn = [shape for shape in run if isinstance(shape, Line | Polygon)]
            form = "M".join([" ".join(["%.1f,%.1f"] * len(shape.points)) for shape in drawn])
            points = np.array([point for shape in drawn for point in shape.points], dtype=complex)
            steps = form % tuple(points.view(float).tolist())
            yield f'<path d="M{steps}"{_paint(drawn[0])}/>'


def _shared_style(shape: Shape) -> object:
    is_plain = type(shape) is Line or (type(shape) is Polygon and shape.stroke == "none")
    return shape[1:] if is_plain else None


def _element(shape: Shape) -> str:
    if isinstance(shape, Pixels):
        return _image(shape)
    if isinstance(shape, Label):
        weight = ' font-weight="bold"' if shape.bold else ""
        return (
            f'<text x="{shape.at.real:.1f}" y="{shape.at.imag + BASELINE * shape.size:.1f}" '
            f'font-size="{shape.size:.3g}" fill="{shape.colour}" text-anchor="{shape.anchor}"{weight}>'
            f"{escape(printable(shape.text))}</text>"
        )
    if isinstance(shape, Circle):
        place = f'cx="{shape.centre.real:.1f}" cy="{shape.centre.imag:.1f}" r="{shape.radius:.1f}"'
        return f"<circle {place}{_paint(shape)}/>"
    tag = "polygon" if isinstance(shape, Polygon) else "polyline"
    return f'<{tag} points="{_points(tuple(shape.points))}"{_paint(shape)}/>'


def _paint(shape: Line | Polygon | Circle) -> str:
    paint = f' fill="{"none" if isinstance(shape, Line) else shape.fill}"'
    if shape.stroke != "none":
        paint += f' stroke="{shape.stroke}" stroke-width="{shape.width:.3g}"'
    if not isinstance(shape, Polygon) and shape.dashed:
        return paint + ' stroke-dasharray="{:.3g} {:.3g}"'.format(*dashes(shape.width))
    return paint + ' stroke-linecap="round"' * (isinstance(shape, Line) and shape.round_ends)


@lru_cache(maxsize=4096)  # a board's outlines come again with each position
def _points(points: tuple[complex, ...]) -> str:
    return " ".join([f"{point.real:z.1f},{point.imag:z.1f}" for point in points])
