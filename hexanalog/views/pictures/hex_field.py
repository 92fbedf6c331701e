"""The Hex board, coloured by voltage, with its stones, the path and the weakest link."""

import cmath
import math
from itertools import pairwise

from hexanalog.games.coordinates import column_name
from hexanalog.games.hex import Hex
from hexanalog.games.position import FREE
from hexanalog.views.colours import FAINT, INK, PAPER, ink_on
from hexanalog.views.pictures.annotation import Key, Subject, annotate, candidate_ring, fitted, ring_keys
from hexanalog.views.pictures.scene import Circle, Label, Line, Polygon, Scene, Shape

DOWN = cmath.rect(1, math.pi / 3)  # from a cell to the same column in the next row
OUTWARDS = {"top": -DOWN, "bottom": DOWN, "left": -1 + 0j, "right": 1 + 0j}
STONE_COLOURS = {"black": INK, "white": PAPER}

_CORNERS = [cmath.rect(1 / math.sqrt(3), math.pi / 6 + turn * math.pi / 3) for turn in range(6)]
# The corners that a side's edge passes on each of its cells, in the order of the cells.
_EDGE_CORNERS = {"top": (3, 4, 5), "bottom": (2, 1, 0), "left": (3, 2, 1), "right": (4, 5, 0)}
_SMALLEST_LABELLED = 40


def cell_centre(game: Hex, cell: int, pitch: float) -> complex:
    row, column = divmod(cell, game.columns)
    return (column + row * DOWN) * pitch


def draw_hex_field(game: Hex, subject: Subject) -> Scene:
    widest = 84.0 if subject.labels == "fractions" else 66.0
    pitch = min(widest, 1500 / (game.columns + game.rows / 2))
    weight = max(pitch / 66, 0.45)
    centres = {name: cell_centre(game, cell, pitch) for cell, name in enumerate(game.site_names)}
    scene = Scene()
    _draw_sides(scene, game, pitch)
    for name, centre in centres.items():
        outline = [centre + corner * pitch for corner in _CORNERS]
        fill = subject.fill(name)
        scene.add(Polygon(outline, fill, "#8a919c" if pitch > 16 else fill, 0.8))

    path, radius = [centres[name] for name in subject.path], pitch * 0.395
    if path:
        scene.add(Line(path, PAPER, 8 * weight), Line(path, INK, 4.5 * weight))
    on_path = set(subject.path if pitch >= _SMALLEST_LABELLED else ())
    for (name, centre), state in zip(centres.items(), subject.position.board.tolist(), strict=True):
        if state != FREE:
            scene.add(Circle(centre, radius * 0.9, STONE_COLOURS[game.players[state - 1]], INK, 1.5 * weight))
            continue
        if name in on_path:
            scene.add(
                Circle(
                    centre,
                    radius,
                    subject.fill(name),
                    "none" if name in subject.candidates else INK,
                    1.6 * weight,
                )
            )
        if pitch >= _SMALLEST_LABELLED:
            scene.add(*_cell_label(subject, name, centre, pitch))
    for name in subject.candidates:
        scene.add(
            candidate_ring(
                centres[name], max(radius * 1.06, 7), name == subject.candidates[0], max(weight, 0.6)
            )
        )

    keys: list[Key] = ring_keys(subject, "weakest link: the move")
    if path:
        keys.append(
            (
                lambda at: [Line([at - 11, at + 11], INK, 4)],
                "best path" if subject.candidates else "winning chain",
            )
        )
    values = (
        f"Labels in {subject.unit(subject.voltmeter)}; "
        if subject.shows_values and pitch >= _SMALLEST_LABELLED
        else ""
    )
    annotate(scene, subject, keys, f"{values}Black joins top to bottom")
    return scene


def _cell_label(subject: Subject, name: str, centre: complex, pitch: float) -> list[Shape]:
    ink, volts = ink_on(subject.fill(name)), subject.volts(name)
    if subject.shows_values and volts is not None:
        return subject.value_label(centre, volts, subject.voltmeter, pitch * 0.7, pitch * 0.19, ink)
    return [fitted(centre, name, pitch * 0.7, pitch * 0.23, ink)] if subject.labels == "names" else []


def _draw_sides(scene: Scene, game: Hex, pitch: float) -> None:
    """A band in each player's colour along their sides, and the coordinates beyond it."""
    band = max(pitch * 0.26, 9)
    for name, player, cells in sorted(game.sides, key=lambda side: side.player == "black"):
        centres = [cell_centre(game, cell, pitch) for cell in cells.tolist()]
        edge = [centre + _CORNERS[corner] * pitch for centre in centres for corner in _EDGE_CORNERS[name]]
        # The two sides at an obtuse corner share one edge of its cell, and each takes half.
        halves = [(one + other) / 2 for one, other in pairwise(edge)]
        edge = [*edge[:-1], halves[-1]] if name in ("top", "left") else [halves[0], *edge[1:]]
        scene.add(Line(edge, INK, band, round_ends=player == "white"))
        if player == "white":
            scene.add(Line(edge, PAPER, band - 2.4))
    every = math.ceil(26 / pitch)
    size, gap = min(max(pitch * 0.24, 11), 16), pitch * 0.55 + band / 2 + 12
    for column in range(0, game.columns, every):
        scene.add(
            Label(
                cell_centre(game, column, pitch) - 1j * (gap + 2) - pitch * 0.12,
                column_name(column),
                size,
                FAINT,
            )
        )
    for row in range(0, game.rows, every):
        scene.add(
            Label(cell_centre(game, row * game.columns, pitch) - gap + 4, str(row + 1), size, FAINT, "end")
        )
