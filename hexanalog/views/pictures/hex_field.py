"""A board of hexagons, coloured by voltage, with its stones, the path and the weakest link."""

import cmath
import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from hexanalog.games.cells import FORWARD, CellGame, Point
from hexanalog.games.coordinates import column_name
from hexanalog.games.misere import Misere
from hexanalog.games.position import FREE
from hexanalog.views.colours import FAINT, INK, PAPER, WINNING, ink_on, paled
from hexanalog.views.pictures.annotation import (
    Key,
    Subject,
    annotate,
    candidate_ring,
    fitted,
    last_move_dot,
    line_key,
    ring_keys,
)
from hexanalog.views.pictures.flow import Mesh, draw_flow, equipotential_keys
from hexanalog.views.pictures.scene import Circle, Label, Line, Polygon, Scene, Shape, Spot
from hexanalog.views.pictures.sheets import draw_sheets, has_sheets

DOWN = cmath.rect(1, math.pi / 3)  # from a cell to the same column in the next row
OUTWARDS = {"top": -DOWN, "bottom": DOWN, "left": -1 + 0j, "right": 1 + 0j}
STONE_COLOURS = {"black": INK, "white": PAPER}

CORNERS = [cmath.rect(1 / math.sqrt(3), math.pi / 6 + turn * math.pi / 3) for turn in range(6)]
# The corners that a side's edge passes on each of its cells, in the order of the cells.
_EDGE_CORNERS = {"top": (3, 4, 5), "bottom": (2, 1, 0), "left": (3, 2, 1), "right": (4, 5, 0)}
_SLOPE_CORNERS = (5, 0, 1)  # on a triangle's right side
_SMALLEST_LABELLED = 40


def cell_centre(game: CellGame, cell: int, pitch: float) -> complex:
    return _place(game.point(cell)) * pitch


class Grid(NamedTuple):
    """What is the same in every position of a board."""

    pitch: float
    cell_at: Mapping[Point, int]
    centres: Mapping[str, complex]
    outlines: Sequence[Sequence[complex]]
    frame: Sequence[Shape]
    spots: Sequence[Spot]
    mesh: Mesh


@lru_cache(maxsize=8)
def grid_of(game: CellGame, *, roomy: bool) -> Grid:
    cell_at = {game.point(cell): cell for cell in range(len(game.site_names))}
    across = [_place(point).real for point in cell_at]
    pitch = min(84.0 if roomy else 66.0, 1500 / (max(across) - min(across) + 1.5))
    centres = {game.sites[cell]: _place(point) * pitch for point, cell in cell_at.items()}
    outlines = [tuple(centre + corner * pitch for corner in CORNERS) for centre in centres.values()]
    frame = Scene()
    _draw_sides(frame, game, pitch)
    _draw_coordinates(frame, game, cell_at, pitch)
    shown = {point: (cell, _place(point) * pitch) for point, cell in {**cell_at, **game.ghosts}.items()}
    spots = [
        Spot("site", game.sites[cell], (at,), pitch / 2, tuple(at + corner * pitch for corner in CORNERS))
        for cell, at in shown.values()
    ]
    return Grid(pitch, cell_at, centres, outlines, frame.shapes, spots, Mesh(shown, game.sites, pitch))


def draw_hex_field(game: CellGame, subject: Subject) -> Scene:
    pitch, cell_at, centres, outlines, frame, spots, mesh = grid_of(game, roomy=subject.labels == "fractions")
    weight = max(pitch / 66, 0.45)
    scene = Scene(list(frame), spots=list(spots))
    for point, cell in game.ghosts.items():
        outline = [(_place(point) + corner) * pitch for corner in CORNERS]
        scene.add(Polygon(outline, paled(subject.fill(game.sites[cell])), "#c9cdd4", 0.8))
    fills = zip(outlines, map(subject.fill, centres), strict=True)
    scene.add(*(Polygon(outline, fill, "#8a919c" if pitch > 16 else fill, 0.8) for outline, fill in fills))
    if subject.solved and subject.layers and not subject.by_signal:
        draw_flow(scene, subject, mesh)
    path, radius = _path_lines(game, cell_at, subject.path), pitch * 0.395
    # A winning chain lies under its stones, so it is drawn wide enough to show round them.
    strokes = ((PAPER, 8), (INK, 4.5)) if subject.candidates else ((WINNING, 20),)
    for colour, width in strokes:
        scene.add(*(Line([end * pitch for end in line], colour, width * weight) for line in path))
    _mark_ghosts(scene, game, subject, pitch)
    on_path = set(subject.path if pitch >= _SMALLEST_LABELLED else ())
    for (name, centre), state in zip(centres.items(), subject.position.board.tolist(), strict=True):
        if state != FREE:
            scene.add(Circle(centre, radius * 0.9, STONE_COLOURS[game.players[state - 1]], INK, 1.5 * weight))
            continue
        if name in on_path:
            rim = "none" if name in subject.candidates else INK
            scene.add(Circle(centre, radius, subject.fill(name), rim, 1.6 * weight))
        if pitch >= _SMALLEST_LABELLED:
            scene.add(*_cell_label(subject, name, centre, pitch))
    for index, name in enumerate(subject.candidates):
        scene.add(candidate_ring(centres[name], max(radius * 1.06, 7), index == 0, max(weight, 0.6)))

    if subject.last_move:
        scene.add(*last_move_dot(centres[subject.last_move], max(5 * weight, 3)))
    if has_sheets(subject) and "alone" not in subject.layers:
        draw_sheets(scene, subject, centres, outlines, pitch)

    keys: list[Key] = ring_keys(subject, "the move")
    keys += [line_key(chain_name(subject), strokes[-1][0], 4)] * bool(path)
    keys += [] if subject.by_signal else equipotential_keys(subject)
    note = game.aim
    if subject.shows_values and pitch >= _SMALLEST_LABELLED:
        note += f"; {'signals' if subject.by_signal else 'labels'} in {subject.unit(subject.voltmeter)}"
    annotate(scene, subject, keys, note + "; pale cells are copies" * bool(game.ghosts))
    return scene


def _cell_label(subject: Subject, name: str, centre: complex, pitch: float) -> list[Shape]:
    ink, volts = ink_on(subject.fill(name)), subject.volts(name)
    if subject.shows_values and volts is not None:
        return subject.value_label(centre, volts, subject.voltmeter, pitch * 0.7, pitch * 0.19, ink)
    return [fitted(centre, name, pitch * 0.7, pitch * 0.23, ink)] if subject.labels == "names" else []


def _place(point: Point) -> complex:
    return point[0] + point[1] * DOWN


def _path_lines(game: CellGame, cell_at: Mapping[Point, int], path: Sequence[str]) -> list[list[complex]]:
    """A step wherever two of the path's cells, or their copies, touch on the page."""
    on_path = set(map(game.find_site, path))
    shown = {point for point, cell in {**cell_at, **game.ghosts}.items() if cell in on_path}
    steps = (((x, y), (x + right, y + down)) for x, y in sorted(shown) for right, down in FORWARD)
    return [[_place(one), _place(other)] for one, other in steps if other in shown]


def chain_name(subject: Subject) -> str:
    """What a legend calls the path."""
    game = subject.position.game
    if subject.candidates:
        return "best path"
    if isinstance(game, Misere):
        return "losing chain"
    return "winning loop" if isinstance(game, CellGame) and game.ghosts else "winning chain"


def _mark_ghosts(scene: Scene, game: CellGame, subject: Subject, pitch: float) -> None:
    """Their stones and names, which go over the path so that they can be read."""
    on_path = set(subject.path)
    for point, cell in game.ghosts.items():
        name, centre, state = game.sites[cell], _place(point) * pitch, subject.position.board[cell]
        if state == FREE and name in on_path:
            scene.add(Circle(centre, pitch * 0.355, paled(subject.fill(name)), FAINT, 1))
        elif state != FREE:
            fill = paled(STONE_COLOURS[game.players[state - 1]])
            scene.add(Circle(centre, pitch * 0.355, fill, FAINT, 1, dashed=True))
        if pitch >= _SMALLEST_LABELLED and subject.labels != "none":
            scene.add(fitted(centre, name, pitch * 0.6, pitch * 0.18, "#4b5260"))


def _draw_sides(scene: Scene, game: CellGame, pitch: float) -> None:
    """A band in each player's colour along their sides, and a grey one where a side is everyone's."""
    band = max(pitch * 0.26, 9)
    for name, player, cells in sorted(game.sides, key=lambda side: side.player == "black"):
        corners = _SLOPE_CORNERS if (name, player) == ("right", None) else _EDGE_CORNERS[name]
        centres = (cell_centre(game, cell, pitch) for cell in cells.tolist())
        edge = [centre + CORNERS[corner] * pitch for centre in centres for corner in corners]
        if player:  # The two sides at an obtuse corner share one edge of its cell, and each takes half.
            halves = [(one + other) / 2 for one, other in pairwise(edge)]
            edge = [*edge[:-1], halves[-1]] if name in ("top", "left") else [halves[0], *edge[1:]]
        scene.add(Line(edge, INK if player else FAINT, band, round_ends=player != "black"))
        if player == "white":
            scene.add(Line(edge, PAPER, band - 2.4))


def _draw_coordinates(scene: Scene, game: CellGame, cell_at: Mapping[Point, int], pitch: float) -> None:
    """Beyond the first cell of each column and row."""
    points, every = [*cell_at, *game.ghosts], math.ceil(26 / pitch)
    size, gap = min(max(pitch * 0.24, 11), 16), pitch * 0.55 + max(pitch * 0.13, 4.5) + 12
    tops = dict(sorted(points, reverse=True))
    lefts = dict(sorted((point[::-1] for point in points), reverse=True))
    for column in sorted({column for column, _ in cell_at})[::every]:
        at = _place((column, tops[column])) * pitch - 1j * (gap + 2) - pitch * (0.12 if game.sides else 0.42)
        scene.add(Label(at, column_name(column), size, FAINT))
    for row in sorted({row for _, row in cell_at})[::every]:
        if tops[min(cell_at)[0]] > 0:  # the letters have taken the left
            at = max(_place(point).real for point in points if point[1] == row) + row * DOWN.imag * 1j
            scene.add(Label(at * pitch + gap - 4, str(row + 1), size, FAINT, "start"))
        else:
            scene.add(Label(_place((lefts[row], row)) * pitch - gap + 4, str(row + 1), size, FAINT, "end"))
