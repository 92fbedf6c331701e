"""A large board's field, sampled to fit a terminal or a picture."""

import math

import numpy as np
from rich.text import Text

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.games.birdcage import BirdCage
from hexanalog.games.hex import Hex
from hexanalog.machines.reading import Reading
from hexanalog.views.colours import Scale, style_on

_ROWS = 20


def sample_grid(reading: Reading, across: Floats, down: Floats) -> Floats:
    """The volts at these shares of the way across and down a Hex board or a cage."""
    grid = _voltage_grid(reading)
    rows, columns = grid.shape
    return np.asarray(grid[_indices(down, rows), _indices(across, columns)])


def _voltage_grid(reading: Reading) -> Floats:
    """In rows and columns, from the top left."""
    game = reading.position.game
    assert reading.point is not None
    volts = reading.point.node_volts.astype(np.float64)
    if isinstance(game, Hex):
        return volts[: len(game.site_names)].reshape(game.rows, game.columns)
    assert isinstance(game, BirdCage)
    between_terminals = volts[1:-1]
    return np.flipud(between_terminals.reshape(-1, game.size))  # a cage's rows count upwards


def _indices(shares: Floats, count: int) -> Ints:
    return np.asarray((shares * count).astype(int).clip(0, count - 1))


def overview_text(reading: Reading, width: int) -> Text:
    """Digits from 0 at the lowest rail to 9 at the highest, which colour only repeats."""
    scale = Scale(*reading.voltage_range)
    is_slanted = isinstance(reading.position.game, Hex)
    columns = max(min(2 * _ROWS, width - _ROWS), 4)
    samples = sample_grid(reading, across=_middles(columns)[None, :], down=_middles(_ROWS)[:, None])
    text = Text()
    for row, values in enumerate(samples.tolist()):
        if is_slanted:
            text.append(" " * row)
        for volts in values:
            if math.isnan(volts):
                text.append("?", "dim")
            else:
                text.append(_digit(volts, scale), style_on(scale.colour(volts)))
        text.append("\n")
    key = f"A sample of the field, from 0 at {scale.low:g} V to 9 at {scale.high:g} V."
    return text.append(f"\n{key} See --plot and --csv.", "dim")


def _middles(count: int) -> Floats:
    """Of so many equal parts of the range from 0 to 1."""
    return np.asarray((np.arange(count) + 0.5) / count)


def _digit(volts: float, scale: Scale) -> str:
    tenths = int(10 * (volts - scale.low) / (scale.high - scale.low))
    return str(min(max(tenths, 0), 9))
