"""Training positions: those in which a machine could go wrong, with the moves that are good there."""

from typing import NamedTuple, Self

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.basics.compiled import compiled
from hexanalog.experiments.tune.hex_table import joining_sets
from hexanalog.experiments.tune.saddle_gaps import fill_gaps
from hexanalog.games.position import FREE
from hexanalog.machines.batch import read_many
from hexanalog.machines.machine import Machine
from hexanalog.machines.selectors.extreme import Greatest
from hexanalog.machines.selectors.weakest_link import WeakestLink

_WIDEST_GAP = 2.0  # from rail to rail


class TrainingSet(NamedTuple):
    """Each array has a row for each position."""

    boards: Ints
    movers: Ints
    good: Mask

    @classmethod
    def of(cls, boards: Ints, movers: Ints | int, good: Mask) -> Self:
        """Without the positions in which every move is good, or none, since they teach nothing."""
        has_bad_move = (good != (boards == FREE)).any(axis=1)
        kept = good.any(axis=1) & has_bad_move
        every_mover = np.broadcast_to(movers, len(boards))
        return cls(boards[kept], every_mover[kept].astype(np.int8), good[kept])

    @classmethod
    def joined(cls, parts: "list[TrainingSet]") -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def rows(self, chosen: Ints | Mask | slice) -> "TrainingSet":
        return TrainingSet(self.boards[chosen], self.movers[chosen], self.good[chosen])

    def thinned_to(self, most_bytes: int) -> "TrainingSet":
        """All of them if they fit in that much memory, and otherwise as many as do, evenly spread."""
        size = sum(column.nbytes for column in self)
        if size <= most_bytes:
            return self
        count = len(self.boards)
        return self.rows(np.linspace(0, count - 1, count * most_bytes // size, dtype=np.int64))


def preferred_sign(machine: Machine) -> float:
    """-1 if the machine plays the least signal, and otherwise 1."""
    return machine.selector.sign if isinstance(machine.selector, Greatest) else 1.0


def greatest_voltage(machine: Machine) -> float:
    """The greatest signal that a meter of voltages can give, counted from midway between the rails."""
    rails = machine.wiring.rails.values()
    return float(machine.meters.full_scale((max(rails) - min(rails)) / 2, 0.0))


def distances_behind(machine: Machine, boards: Ints, mover: int, jobs: int | None = 1) -> Floats:
    """How far each site's signal lies behind the chosen one's, as a share of the greatest.

    For the weakest link it is each cell's gap: see `saddle_gaps`. A taken site lies infinitely far behind.
    """
    game = machine.game
    is_free = boards == FREE
    signals = read_many(game, boards, game.players[mover], machine=machine, jobs=jobs).signals
    if isinstance(machine.selector, WeakestLink):
        gaps = np.where(is_free, _WIDEST_GAP, np.inf)
        joins = joining_sets(machine.selector.game)
        compiled(fill_gaps)(signals / greatest_voltage(machine), boards, joins, gaps)
        return gaps
    scores = np.where(is_free, signals * preferred_sign(machine), -np.inf)
    greatest = np.abs(signals * is_free).max(axis=1, keepdims=True)
    return np.asarray((scores.max(axis=1, keepdims=True) - scores) / (greatest + 1e-300))
