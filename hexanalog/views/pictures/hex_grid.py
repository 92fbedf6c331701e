"""What is the same in every position on a board of hexagons: its cells' places, sides and coordinates."""

import cmath
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from hexanalog.games.cells import CellGame, Point, Side
from hexanalog.games.coordinates import column_name
from hexanalog.views.colours import FAINT, INK, PAPER
from hexanalog.views.pictures.flow import Mesh, PlacedCell
from hexanalog.views.pictures.scene import Label, Line, Shape, Spot

# A board's pitch is the distance between the centres of two cells that touch.
USUAL_PITCH = 66.0
_ROOMY_PITCH = 84.0
_GREATEST_WIDTH = 1500
_LEAST_COORDINATE_SPACING = 26

STONE_COLOURS = {"black": INK, "white": PAPER}
CELL_EDGE = "#8a919c"

DOWN = cmath.rect(1, math.pi / 3)  # from a cell to the same column in the next row
OUTWARDS = {"top": -DOWN, "bottom": DOWN, "left": -1 + 0j, "right": 1 + 0j}
# From a cell's centre, in pitches, clockwise from the lower right.
CORNERS = [cmath.rect(1 / math.sqrt(3), math.pi / 6 + turn * math.pi / 3) for turn in range(6)]
# The corners that a side's edge passes on each of its cells, in the order of the cells.
_EDGE_CORNERS = {"top": (3, 4, 5), "bottom": (2, 1, 0), "left": (3, 2, 1), "right": (4, 5, 0)}
_SLOPE_CORNERS = (5, 0, 1)  # on a triangle's right side


class Grid(NamedTuple):
    pitch: float
    centres: Mapping[str, complex]
    outlines: Sequence[Sequence[complex]]
    frame: Sequence[Shape]
    """The sides and the coordinates."""
    spots: Sequence[Spot]
    mesh: Mesh
    """The cells, and also their copies across glued edges."""


def place(point: Point) -> complex:
    """Where a column and a row meet, in pitches."""
    column, row = point
    return column + row * DOWN


def cell_centre(game: CellGame, cell: int, pitch: float) -> complex:
    return place(game.point(cell)) * pitch


@lru_cache(maxsize=8)
def grid_of(game: CellGame, *, roomy: bool) -> Grid:
    """`roomy` makes the cells large enough for fractions."""
    cell_at = {game.point(cell): cell for cell in range(len(game.site_names))}
    points = list(cell_at)
    pitch = _fitting_pitch(points, _ROOMY_PITCH if roomy else USUAL_PITCH)
    centres = {game.sites[cell]: place(point) * pitch for point, cell in cell_at.items()}
    outlines = [_hexagon(centre, pitch) for centre in centres.values()]
    frame: list[Shape] = [*_side_bands(game, pitch), *_coordinates(game, points, pitch)]

    with_copies = {**cell_at, **game.ghosts}
    placed = {point: PlacedCell(cell, place(point) * pitch) for point, cell in with_copies.items()}
    spots = [
        Spot("site", game.sites[cell], (at,), pitch / 2, _hexagon(at, pitch)) for cell, at in placed.values()
    ]
    return Grid(pitch, centres, outlines, frame, spots, Mesh(placed, game.sites, pitch))


def _fitting_pitch(points: list[Point], wanted: float) -> float:
    xs = [place(point).real for point in points]
    width_in_pitches = max(xs) - min(xs) + 1.5
    return min(wanted, _GREATEST_WIDTH / width_in_pitches)


def _hexagon(centre: complex, pitch: float) -> tuple[complex, ...]:
    return tuple(centre + corner * pitch for corner in CORNERS)


def _side_bands(game: CellGame, pitch: float) -> Iterator[Line]:
    """A band in each player's colour along their sides, and a grey one where a side is everyone's."""
    width = max(pitch * 0.26, 9)
    black_last = sorted(game.sides, key=lambda side: side.player == "black")
    for side in black_last:
        edge = _edge(game, side, pitch)
        if side.player is None:
            yield Line(edge, FAINT, width)
        elif side.player == "black":
            yield Line(edge, INK, width, round_ends=False)
        else:
            yield Line(edge, INK, width)
            yield Line(edge, PAPER, width - 2.4)


def _edge(game: CellGame, side: Side, pitch: float) -> list[complex]:
    """The zigzag along the outside of a side's cells."""
    is_slope = side.name == "right" and side.player is None
    corners = _SLOPE_CORNERS if is_slope else _EDGE_CORNERS[side.name]
    centres = [cell_centre(game, cell, pitch) for cell in side.cells.tolist()]
    edge = [centre + CORNERS[corner] * pitch for centre in centres for corner in corners]
    if side.player is None:
        return edge
    # The two sides at an obtuse corner share one edge of its cell, and each takes half.
    if side.name in ("top", "left"):
        edge[-1] = (edge[-2] + edge[-1]) / 2
    else:
        edge[0] = (edge[0] + edge[1]) / 2
    return edge


def _coordinates(game: CellGame, points: list[Point], pitch: float) -> Iterator[Label]:
    """A letter above each column and a number beside each row, or every few where the cells are small."""
    drawn = [*points, *game.ghosts]
    every = math.ceil(_LEAST_COORDINATE_SPACING / pitch)
    size = min(max(pitch * 0.24, 11), 16)
    gap = pitch * 0.55 + max(pitch * 0.13, 4.5) + 12

    top_row: dict[int, int] = {}
    first_column: dict[int, int] = {}
    last_column: dict[int, int] = {}
    for column, row in sorted(drawn):
        top_row.setdefault(column, row)
        first_column.setdefault(row, column)
        last_column[row] = column

    columns = sorted({column for column, _ in points})
    lean = pitch * (0.12 if game.sides else 0.42)
    for column in columns[::every]:
        top_cell = place((column, top_row[column])) * pitch
        yield Label(top_cell - 1j * (gap + 2) - lean, column_name(column), size, FAINT)

    rows = sorted({row for _, row in points})
    letters_take_the_left = top_row[columns[0]] > 0
    for row in rows[::every]:
        if letters_take_the_left:
            last_cell = place((last_column[row], row)) * pitch
            yield Label(last_cell + gap - 4, str(row + 1), size, FAINT, "start")
        else:
            first_cell = place((first_column[row], row)) * pitch
            yield Label(first_cell - gap + 4, str(row + 1), size, FAINT, "end")
