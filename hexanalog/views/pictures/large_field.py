"""The field of a board too large to draw cell by cell, as pixels."""

import numpy as np

from hexanalog.games.birdcage import BirdCage
from hexanalog.games.coordinates import parse_point
from hexanalog.games.hex import Hex
from hexanalog.views.colours import EMPTY, INK, PAPER
from hexanalog.views.overview import sample_grid
from hexanalog.views.pictures.annotation import Key, Subject, annotate, candidate_ring, line_key, ring_keys
from hexanalog.views.pictures.hex_field import DOWN, STONE_COLOURS, chain_name
from hexanalog.views.pictures.scene import Circle, Line, Pixels, Scene

_WIDTH = 1100
_MOST_STONES, _MOST_RINGS = 3_000, 50


def draw_large_field(game: Hex | BirdCage, subject: Subject) -> Scene:
    columns, rows, down = (
        (game.columns, game.rows, DOWN) if isinstance(game, Hex) else (game.width, game.width, 1j)
    )
    size = columns + rows * down
    pitch = min(_WIDTH / size.real, 0.8 * _WIDTH / size.imag)

    def centre(site: str) -> complex:
        column, row = parse_point(site) or (0, 0)
        return (column + 0.5 + (row + 0.5 if isinstance(game, Hex) else rows - row - 0.5) * down) * pitch

    ys, xs = (np.arange(max(round(length * pitch), 1))[:, None] + 0.5 for length in (size.imag, size.real))
    along = ys / (rows * down.imag * pitch) if size.imag * pitch > 1 else np.full((1, 1), 0.5)
    across = (xs.T / pitch - along * rows * down.real) / columns
    volts = sample_grid(subject.solved, across, along) if subject.solved else np.full(across.shape, np.nan)
    palette = [subject.scale.colour(level) for level in np.linspace(*subject.scale, 254)] + [EMPTY, PAPER]
    shade = np.rint(253 * (volts - subject.scale.low) / (subject.scale.high - subject.scale.low))
    indices = np.where((across < 0) | (across > 1), 255, np.nan_to_num(shade.clip(0, 253), nan=254))
    colours = np.array([list(bytes.fromhex(colour[1:])) for colour in palette], dtype=np.uint8)

    scene = Scene([Pixels(0, size * pitch, colours[indices.astype(int)])])
    corners = [0, columns, size, rows * down, 0]
    scene.add(Line([corner * pitch for corner in corners], INK, 1.2))
    if np.count_nonzero(subject.position.board) <= _MOST_STONES:
        for player, sites in subject.position.stones.items():
            fill = STONE_COLOURS.get(player, INK if player == "short" else PAPER)
            scene.add(*(Circle(centre(site), max(pitch * 0.4, 2.5), fill, INK, 0.6) for site in sites))
    keys: list[Key] = ring_keys(subject, "the move")
    if path := subject.path:
        scene.add(Line(list(map(centre, path)), INK, 1.5))
        keys.append(line_key(chain_name(subject), INK, 1.5))
    for index, site in enumerate(subject.candidates[:_MOST_RINGS]):
        scene.add(candidate_ring(centre(site), 9, index == 0, 0.6))
    annotate(scene, subject, keys)
    return scene
