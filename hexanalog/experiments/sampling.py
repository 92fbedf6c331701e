"""Seeded random positions."""

import random
from collections.abc import Iterator

import numpy as np

from hexanalog.games.position import FREE, Position, checked_position


def random_positions(start: Position, count: int, seed: int = 0) -> Iterator[Position]:
    """Positions from random games that go on from `start`. The same seed gives the same positions.

    A tenth are one move from the end, and a tenth are finished: circuits are at their oddest there.
    """
    draw = random.Random(seed)
    free = np.flatnonzero(checked_position(start).board == FREE).tolist()
    for _ in range(count):
        sites = draw.sample(free, len(free))
        end = start.moves_until_end(sites)
        length = draw.choices([end, max(end - 1, 0), draw.randrange(max(end, 1))], [1, 1, 8])[0]
        yield start.play(*(start.game.site_names[site] for site in sites[:length]))
