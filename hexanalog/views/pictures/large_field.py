"""The field of a board too large to draw cell by cell, as pixels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hexanalog.basics.arrays import Floats, Mask
from hexanalog.basics.cached import cached_property
from hexanalog.games.birdcage import BirdCage
from hexanalog.games.coordinates import parse_point
from hexanalog.games.hex import Hex
from hexanalog.views.colours import EMPTY, INK, PAPER, Scale, channels
from hexanalog.views.overview import sample_grid
from hexanalog.views.pictures.annotation import Subject, candidate_ring
from hexanalog.views.pictures.hex_field import chain_name
from hexanalog.views.pictures.hex_grid import DOWN, STONE_COLOURS
from hexanalog.views.pictures.legend import annotate, line_key, ring_keys
from hexanalog.views.pictures.scene import Circle, Line, Pixels, Scene

_GREATEST_WIDTH = 1100
_GREATEST_HEIGHT = 0.8 * _GREATEST_WIDTH
_MOST_STONES = 3_000
_MOST_RINGS = 50
_STONE_FILLS = {**STONE_COLOURS, "short": INK, "cut": PAPER}
# The palette has the shades of the scale, and then these two.
_SHADES = 254
_NO_VOLTAGE = _SHADES
_OFF_THE_BOARD = _SHADES + 1


@dataclass(frozen=True)
class _Parallelogram:
    """The board's place on the page, with its top left corner at 0."""

    columns: int
    rows: int
    down: complex
    """From one row to the next below it, in pitches."""
    counts_rows_upwards: bool

    @classmethod
    def of(cls, game: Hex | BirdCage) -> "_Parallelogram":
        if isinstance(game, Hex):
            return cls(game.columns, game.rows, DOWN, counts_rows_upwards=False)
        return cls(game.width, game.width, 1j, counts_rows_upwards=True)

    @property
    def diagonal(self) -> complex:
        """To the bottom right corner, in pitches."""
        return self.columns + self.rows * self.down

    @cached_property
    def pitch(self) -> float:
        return min(_GREATEST_WIDTH / self.diagonal.real, _GREATEST_HEIGHT / self.diagonal.imag)

    def outline(self) -> list[complex]:
        corners = [0, self.columns, self.diagonal, self.rows * self.down, 0]
        return [corner * self.pitch for corner in corners]

    def centre(self, site: str) -> complex:
        column, row = parse_point(site) or (0, 0)
        if self.counts_rows_upwards:
            row = self.rows - 1 - row
        return (column + 0.5 + (row + 0.5) * self.down) * self.pitch

    def pixel_shares(self) -> tuple[Floats, Floats]:
        """How far across the board each pixel lies, and how far down it each row of pixels, from 0 to 1."""
        size = self.diagonal * self.pitch
        xs = _pixel_centres(size.real)[None, :]
        ys = _pixel_centres(size.imag)[:, None]
        down = ys / size.imag if size.imag > 1 else np.full((1, 1), 0.5)
        slant = down * self.rows * self.down.real
        return (xs / self.pitch - slant) / self.columns, down


def draw_large_field(game: Hex | BirdCage, subject: Subject) -> Scene:
    board = _Parallelogram.of(game)
    scene = Scene([_field(board, subject), Line(board.outline(), INK, 1.2)])
    if np.count_nonzero(subject.position.board) <= _MOST_STONES:
        radius = max(board.pitch * 0.4, 2.5)
        for player, sites in subject.position.stones.items():
            scene.add(*(Circle(board.centre(site), radius, _STONE_FILLS[player], INK, 0.6) for site in sites))
    keys = ring_keys(subject, "the move")
    if subject.path:
        scene.add(Line([board.centre(site) for site in subject.path], INK, 1.5))
        keys.append(line_key(chain_name(subject), INK, 1.5))
    for site in subject.candidates[:_MOST_RINGS]:
        scene.add(candidate_ring(board.centre(site), 9, is_move=site == subject.move, weight=0.6))
    annotate(scene, subject, keys)
    return scene


def _field(board: _Parallelogram, subject: Subject) -> Pixels:
    across, down = board.pixel_shares()
    volts = sample_grid(subject.solved, across, down) if subject.solved else np.full(across.shape, np.nan)
    is_outside = (across < 0) | (across > 1)
    return Pixels(0, board.diagonal * board.pitch, _colours(volts, is_outside, subject.scale))


def _colours(volts: Floats, is_outside: Mask, scale: Scale) -> NDArray[np.uint8]:
    levels = np.linspace(scale.low, scale.high, _SHADES)
    colours = [*map(scale.colour, levels), EMPTY, PAPER]
    palette = np.array([channels(colour) for colour in colours], dtype=np.uint8)

    last_shade = _SHADES - 1
    shades = np.rint(last_shade * (volts - scale.low) / (scale.high - scale.low))
    indices = np.nan_to_num(shades.clip(0, last_shade), nan=_NO_VOLTAGE).astype(int)
    indices[is_outside] = _OFF_THE_BOARD
    return np.asarray(palette[indices])


def _pixel_centres(length: float) -> Floats:
    return np.arange(max(round(length), 1), dtype=np.float64) + 0.5
