"""Where the enemy probably is: the expected number of its tanks in each cell, from one view alone.

It is a histogram filter. An enemy's move spreads the numbers by a Markov chain. Each report then rules some
cells out and shows tanks in others, and the rest is scaled to the number of tanks that are left.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from hexanalog.basics.arrays import Floats, Mask
from hexanalog.tank.battle import Report, View
from hexanalog.tank.terrain import Terrain

# How an enemy tank is taken to move: the weights of staying put, and of a step towards us, sideways or away.
_STAYS_IN_OPEN = 1.0
_STAYS_IN_WOODS = 8.0
_TOWARDS = 3.0
_SIDEWAYS = 1.0
_AWAY = 0.7
# No cell is ever thought impossible, so that a surprise can't leave the enemy nowhere.
_DOUBT = 1e-6


@lru_cache(maxsize=8)
def touching(terrain: Terrain) -> Floats:
    """The adjacency matrix, so `touching(terrain) @ values` sums the values around each cell."""
    count = len(terrain.around)
    matrix = np.zeros((count, count))
    for cell, others in enumerate(terrain.around):
        matrix[cell, list(others)] = 1
    return matrix


@lru_cache(maxsize=8)
def enemy_step(terrain: Terrain, side: int) -> Floats:
    """The chance that this side's enemy goes from each cell (a row) to each other (a column) in a move."""
    rows = np.arange(len(terrain.around)) // terrain.grid.columns
    rows_up = rows[:, None] - rows
    nearer = rows_up if side == 0 else -rows_up  # Red's back line is the top row
    weights = touching(terrain) * np.select([nearer > 0, nearer < 0], [_TOWARDS, _AWAY], _SIDEWAYS)
    weights += np.diag(np.where(terrain.wooded, _STAYS_IN_WOODS, _STAYS_IN_OPEN))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


class Belief:
    """It remembers the last view, so that each report of a battle is taken in only once."""

    def __init__(self) -> None:
        self._seen: View | None = None
        self._expected = np.zeros(0)

    def of(self, view: View) -> Floats:
        """The expected number of enemy tanks in each cell."""
        if self._seen and _goes_on_from(view, self._seen):
            taken_in = len(self._seen.reports)
        else:  # another battle, or an earlier stage of this one
            taken_in = 1
            self._expected = np.zeros(len(view.terrain.around))
            self._expected[list(view.terrain.back_line(1 - view.side))] = 1
        for made in range(taken_in, len(view.reports)):
            self._expected = _updated(self._expected, view, made)
        self._seen = view
        return self._expected


def _goes_on_from(view: View, earlier: View) -> bool:
    return earlier == replace(view, reports=view.reports[: len(earlier.reports)])


def _updated(expected: Floats, view: View, made: int) -> Floats:
    """After the report of this move, counting from 1."""
    report = view.reports[made]
    destroyed = sum(heard.loser != view.side for heard in report.announced)
    left = round(expected.sum()) - destroyed
    is_own_move = (made - 1) % 2 == view.side
    if not is_own_move:
        expected = expected @ enemy_step(view.terrain, view.side)
    expected = np.where(_known_empty(view, made, is_own_move=is_own_move), 0.0, expected + _DOUBT)

    sighted = _take_in_fights(expected, view, report)
    # The sightings count first, up to the tanks that are left. The other tanks are spread as before.
    sighted *= min(1.0, left / max(sighted.sum(), _DOUBT))
    unseen = expected * (1 - sighted)
    unseen_tanks = max(left - sighted.sum(), 0)
    return np.asarray(sighted + unseen * unseen_tanks / max(unseen.sum(), 1e-300))


def _known_empty(view: View, made: int, *, is_own_move: bool) -> Mask:
    """Silence says much: an enemy in any of these cells would have brought a fight."""
    terrain = view.terrain
    ours = tank_mask(terrain, view.reports[made])
    if is_own_move:  # a tank that arrives in the open meets every enemy beside it
        arrived = ours & ~tank_mask(terrain, view.reports[made - 1])
        in_sight = touching(terrain) @ (arrived & ~terrain.wooded) > 0
    else:  # and so does an enemy in the open beside any tank of ours
        in_sight = ~terrain.wooded & (touching(terrain) @ ours > 0)
    return np.asarray(in_sight | ours)


def _take_in_fights(expected: Floats, view: View, report: Report) -> Floats:
    """For each cell, the chance that a fight showed a tank there. Wrecks are taken out of `expected`."""
    sighted = np.zeros(len(expected))
    for kind, loser, lost_at, won_at in report.announced:
        if loser != view.side:
            sighted[lost_at] = 0
            expected[lost_at] = 0
        elif kind == "ambush":
            hiding_places = touching(view.terrain)[lost_at] * view.terrain.wooded * (expected + _DOUBT)
            sighted = np.maximum(sighted, hiding_places / hiding_places.sum())
        else:
            sighted[won_at] = 1
    return sighted


def tank_mask(terrain: Terrain, report: Report) -> Mask:
    mask = np.zeros(len(terrain.around), dtype=bool)
    mask[list(report.tanks)] = True
    return mask
