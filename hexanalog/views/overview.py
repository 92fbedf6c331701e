"""A large board's field, sampled to fit a terminal or a picture."""

import numpy as np
from rich.text import Text

from hexanalog.basics.arrays import Floats
from hexanalog.games.birdcage import BirdCage
from hexanalog.games.hex import Hex
from hexanalog.machines.reading import Reading
from hexanalog.views.colours import Scale, style_on

_ROWS = 20


def sample_grid(reading: Reading, across: Floats, down: Floats) -> Floats:
    """The volts at these shares of the way across and down a Hex board or a cage."""
    game, point = reading.position.game, reading.point
    assert point is not None
    volts = point.node_volts.astype(np.float64)
    if isinstance(game, Hex):
        grid = volts[: len(game.site_names)].reshape(game.rows, game.columns)
    else:
        assert isinstance(game, BirdCage)
        grid = volts[1:-1].reshape(-1, game.size)[::-1]
    rows, columns = (
        (share * count).astype(int).clip(0, count - 1)
        for share, count in zip((down, across), grid.shape, strict=True)
    )
    return np.asarray(grid[rows, columns])


def overview_text(reading: Reading, width: int) -> Text:
    """Digits from 0 at the lowest rail to 9 at the highest, which colour only repeats."""
    scale, slant = Scale(*reading.voltage_range), isinstance(reading.position.game, Hex)
    columns = max(min(2 * _ROWS, width - _ROWS), 4)
    shares = [(np.arange(count) + 0.5) / count for count in (columns, _ROWS)]
    text = Text()
    for row, values in enumerate(sample_grid(reading, shares[0][None], shares[1][:, None]).tolist()):
        text.append(" " * (row * slant))
        for volts in values:
            if volts != volts:
                text.append("?", "dim")
                continue
            digit = min(int(10 * (volts - scale.low) / (scale.high - scale.low)), 9)
            text.append(str(max(digit, 0)), style_on(scale.colour(volts)))
        text.append("\n")
    key = f"A sample of the field, from 0 at {scale.low:g} V to 9 at {scale.high:g} V."
    return text.append(f"\n{key} See --plot and --csv.", "dim")
