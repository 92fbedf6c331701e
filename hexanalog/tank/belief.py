"""Where the enemy probably is: the expected number of its tanks in each cell, from one view alone."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.tank.battle import Report, View
from hexanalog.tank.terrain import Terrain

# How an enemy tank is taken to move: the weights of staying put, and of a step towards us, sideways or away.
_STAYS_IN_OPEN, _STAYS_IN_WOODS, _TOWARDS, _SIDEWAYS, _AWAY = 1.0, 8.0, 3.0, 1.0, 0.7
_DOUBT = 1e-6


@lru_cache(maxsize=8)
def touching(terrain: Terrain) -> Floats:
    matrix = np.zeros((len(terrain.around),) * 2)
    for cell, others in enumerate(terrain.around):
        matrix[cell, list(others)] = 1
    return matrix


@lru_cache(maxsize=8)
def enemy_step(terrain: Terrain, side: int) -> Floats:
    """The chance that this side's enemy goes from each cell (a row) to each other (a column) in a move."""
    rows = np.arange(len(terrain.around)) // terrain.grid.columns
    nearer = (rows[:, None] - rows) * (1 - 2 * side)
    weights = touching(terrain) * np.select([nearer > 0, nearer < 0], [_TOWARDS, _AWAY], _SIDEWAYS)
    weights += np.diag(np.where(terrain.wooded, _STAYS_IN_WOODS, _STAYS_IN_OPEN))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


class Belief:
    """It keeps its place, so that each report of a battle is taken in once."""

    def __init__(self) -> None:
        self._seen: View | None = None
        self._expected = np.zeros(0)

    def of(self, view: View) -> Floats:
        seen = self._seen
        done = len(seen.reports) if seen else 0
        if seen != replace(view, reports=view.reports[:done]):
            done, self._expected = 1, np.zeros(len(view.terrain.around))
            self._expected[list(view.terrain.back_line(1 - view.side))] = 1
        for made in range(done, len(view.reports)):
            self._expected = _updated(self._expected, view, made)
        self._seen = view
        return self._expected


def _updated(expected: Floats, view: View, made: int) -> Floats:
    terrain, report, near = view.terrain, view.reports[made], touching(view.terrain)
    wooded, ours = terrain.wooded, tank_mask(terrain, report)
    left = round(expected.sum()) - sum(heard.loser != view.side for heard in report.announced)
    # Silence says much: any of these cells would have brought a fight.
    if (made - 1) % 2 == view.side:
        arrived = ours & ~tank_mask(terrain, view.reports[made - 1])
        empty = near @ (arrived & ~wooded) > 0
    else:
        expected = expected @ enemy_step(terrain, view.side)
        empty = ~wooded & (near @ ours > 0)
    expected = np.where(empty | ours, 0.0, expected + _DOUBT)

    sighted = np.zeros(len(expected))
    for kind, loser, lost_at, won_at in report.announced:
        if loser != view.side:
            sighted[lost_at] = expected[lost_at] = 0
        elif kind == "ambush":
            hides = near[lost_at] * wooded * (expected + _DOUBT)
            sighted = np.maximum(sighted, hides / hides.sum())
        else:
            sighted[won_at] = 1
    sighted *= min(1.0, left / max(sighted.sum(), _DOUBT))
    rest = expected * (1 - sighted)
    return np.asarray(sighted + rest * max(left - sighted.sum(), 0) / max(rest.sum(), 1e-300))


def tank_mask(terrain: Terrain, report: Report) -> np.ndarray:
    mask = np.zeros(len(terrain.around), dtype=bool)
    mask[list(report.tanks)] = True
    return mask
