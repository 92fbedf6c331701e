"""A picture as a list of shapes, in pixels with y downwards. SVG, PNG and PDF are all drawn from it.

Points are complex numbers, x + yj, which keeps the geometry short.
"""

import base64
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape
from itertools import chain, groupby
from typing import Literal, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from hexanalog.basics.phrases import printable
from hexanalog.views.colours import INK, PAPER

# An average glyph's width in DejaVu Sans, the widest of the fonts used, as a share of the font's size.
GLYPH_WIDTH = 0.62
# From a line's middle down to its baseline, likewise.
BASELINE = 0.36

_MARGIN = 22
_MERGED_FROM = 30
Anchor = Literal["start", "middle", "end"]


class Line(NamedTuple):
    points: Sequence[complex]
    stroke: str = INK
    width: float = 1.5
    dashed: bool = False
    round_ends: bool = True


class Polygon(NamedTuple):
    points: Sequence[complex]
    fill: str
    stroke: str = "none"
    width: float = 1.0


class Circle(NamedTuple):
    centre: complex
    radius: float
    fill: str = "none"
    stroke: str = "none"
    width: float = 1.0
    dashed: bool = False


class Label(NamedTuple):
    at: complex
    text: str
    size: float = 13
    colour: str = INK
    anchor: Anchor = "middle"
    bold: bool = False

    @property
    def extent(self) -> float:
        return len(printable(self.text)) * self.size * GLYPH_WIDTH * (1.1 if self.bold else 1)


class Pixels(NamedTuple):
    corner: complex
    size: complex
    colours: NDArray[np.uint8]  # rows, columns, and red, green and blue


Shape = Line | Polygon | Circle | Label | Pixels


class Spot(NamedTuple):
    """Where a `site`, a `node` or a `branch` lies, for a page to point at: round a point, or along a line."""

    kind: str
    name: str
    points: tuple[complex, ...]
    reach: float


@dataclass
class Scene:
    shapes: list[Shape] = field(default_factory=list)
    title: str = ""
    spots: list[Spot] = field(default_factory=list)
    legend: list["Scene"] = field(default_factory=list)
    """For a page that lays the legend out itself: a sample for each entry, titled with its words."""

    def add(self, *shapes: Shape) -> None:
        self.shapes.extend(shapes)

    def bounds(self, margin: float = 0.0) -> tuple[complex, complex]:
        """The top left and bottom right corners."""
        corners = np.fromiter(chain.from_iterable(map(_corners, self.shapes)), complex)
        xs, ys = corners.real, corners.imag
        return complex(xs.min() - margin, ys.min() - margin), complex(xs.max() + margin, ys.max() + margin)

    @property
    def page(self) -> tuple[complex, complex]:
        return self.bounds(_MARGIN)

    def to_svg(self, margin: float = _MARGIN) -> str:
        start, end = self.bounds(margin)
        width, height = (end - start).real, (end - start).imag
        box = f'x="{start.real:.0f}" y="{start.imag:.0f}" width="{width:.0f}" height="{height:.0f}"'
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" role="img" '
                f'width="{width:.0f}" height="{height:.0f}" '
                f'viewBox="{start.real:.0f} {start.imag:.0f} {width:.0f} {height:.0f}" '
                'font-family="DejaVu Sans, Verdana, Helvetica, Arial, sans-serif" stroke-linejoin="round">',
                f"<title>{_xml_text(self.title)}</title>",
                f'<rect {box} fill="{PAPER}"/>',
                *_svg_elements(self.shapes),
                "</svg>\n",
            ]
        )


def rectangle(centre: complex, width: float, height: float) -> list[complex]:
    return [centre + complex(x * width, y * height) / 2 for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def dashes(width: float) -> tuple[float, float]:
    return 2 + 1.5 * width, 2 + 1.2 * width


def _corners(shape: Shape) -> Sequence[complex]:
    match shape:
        case Circle():
            return [shape.centre - shape.radius * (1 + 1j), shape.centre + shape.radius * (1 + 1j)]
        case Pixels():
            return [shape.corner, shape.corner + shape.size]
        case Label():
            left = shape.at - shape.extent * {"start": 0, "middle": 0.5, "end": 1}[shape.anchor]
            return [left - 0.6j * shape.size, left + shape.extent + 0.6j * shape.size]
        case _:
            return shape.points


def _svg_image(shape: Pixels) -> str:
    from PIL import Image

    png = io.BytesIO()
    Image.fromarray(shape.colours).save(png, "PNG")
    return (
        f'<image x="{shape.corner.real:.1f}" y="{shape.corner.imag:.1f}" width="{shape.size.real:.1f}" '
        f'height="{shape.size.imag:.1f}" preserveAspectRatio="none" '
        f'href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>'
    )


def _svg_elements(shapes: Sequence[Shape]) -> Iterator[str]:
    """A long run of strokes or arrowheads in one style is one path, which a browser takes in far sooner."""
    for style, group in groupby(shapes, _shared_style):
        run = list(group)
        if style is None or len(run) < _MERGED_FROM:
            yield from map(_svg_element, run)
        else:
            drawn = [shape for shape in run if isinstance(shape, Line | Polygon)]
            steps = "M".join(
                [" ".join([f"{at.real:.1f},{at.imag:.1f}" for at in one.points]) for one in drawn]
            )
            yield f'<path d="M{steps}"{_svg_paint(drawn[0])}/>'


def _shared_style(shape: Shape) -> object:
    is_plain = type(shape) is Line or (type(shape) is Polygon and shape.stroke == "none")
    return shape[1:] if is_plain and len(cast(Line, shape).points) <= 3 else None


def _svg_element(shape: Shape) -> str:
    if isinstance(shape, Pixels):
        return _svg_image(shape)
    if isinstance(shape, Label):
        weight = ' font-weight="bold"' if shape.bold else ""
        return (
            f'<text x="{shape.at.real:.1f}" y="{shape.at.imag + BASELINE * shape.size:.1f}" '
            f'font-size="{shape.size:.3g}" fill="{shape.colour}" text-anchor="{shape.anchor}"{weight}>'
            f"{_xml_text(shape.text)}</text>"
        )
    if isinstance(shape, Circle):
        place = f'cx="{shape.centre.real:.1f}" cy="{shape.centre.imag:.1f}" r="{shape.radius:.1f}"'
        return f"<circle {place}{_svg_paint(shape)}/>"
    tag = "polygon" if isinstance(shape, Polygon) else "polyline"
    return f'<{tag} points="{_svg_points(tuple(shape.points))}"{_svg_paint(shape)}/>'


def _svg_paint(shape: Line | Polygon | Circle) -> str:
    paint = f' fill="{"none" if isinstance(shape, Line) else shape.fill}"'
    if shape.stroke != "none":
        paint += f' stroke="{shape.stroke}" stroke-width="{shape.width:.3g}"'
    if not isinstance(shape, Polygon) and shape.dashed:
        return paint + ' stroke-dasharray="{:.3g} {:.3g}"'.format(*dashes(shape.width))
    return paint + ' stroke-linecap="round"' * (isinstance(shape, Line) and shape.round_ends)


@lru_cache(maxsize=1024)  # a board's outlines come again with each position
def _svg_points(points: tuple[complex, ...]) -> str:
    return " ".join([f"{point.real:z.1f},{point.imag:z.1f}" for point in points])


def _xml_text(text: str) -> str:
    return escape(printable(text))
