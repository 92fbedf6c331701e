"""Seeded random positions."""

import random
from collections.abc import Iterator

import numpy as np

from hexanalog.games.position import FREE, Position, checked_position


def random_positions(start: Position, count: int, seed: int = 0) -> Iterator[Position]:
    """Draw positions from random games.

    Args:
        start: The position from which the games go on.
        count: How many to draw.
        seed: The same seed gives the same random draws.

    Returns:
        An iterator. A tenth of its positions are finished and a tenth are one move from the end, since
            circuits are at their oddest there.

    Examples:
        >>> len(list(ha.random_positions(ha.position("hex:5"), 20, seed=1)))
        20
    """
    draw = random.Random(seed)
    free = np.flatnonzero(checked_position(start).board == FREE).tolist()
    for _ in range(count):
        sites = draw.sample(free, len(free))
        end = start.moves_until_end(sites)
        anywhere = draw.randrange(max(end, 1))
        (length,) = draw.choices([end, max(end - 1, 0), anywhere], weights=[1, 1, 8])
        yield start.play(*(start.game.site_names[site] for site in sites[:length]))
