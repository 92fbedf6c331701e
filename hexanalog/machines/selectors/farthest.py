"""A selector for the negative game, of our own design: Nash's rule turned round.

The saddle is where a stone matters most, and in this game nobody wants to matter. So the machine plays the
free cell whose voltage lies farthest from the saddle's.
"""

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Numbers
from hexanalog.games.position import FREE, Position
from hexanalog.machines.selectors.base import Choice, Marking, Tables, ranks
from hexanalog.machines.selectors.saddle import fill_heights, saddle_cell
from hexanalog.machines.selectors.weakest_link import WeakestLink


def select_idlest_cells(work: Marking, tables: Tables) -> None:
    signals, boards, movers, tolerances, candidates, decisive = work
    count = boards.shape[1]
    heights, shore, queue = np.empty(count), np.empty(count), np.empty(2 * count + 1, dtype=np.uint32)
    for index in range(len(boards)):
        fill_heights(heights, signals[index], boards[index], movers[index])
        sides = tables[2][movers[index]]
        decisive[index] = saddle = saddle_cell(heights, tables[0], tables[1], sides, shore, queue)
        if saddle < 0:
            continue
        farthest = 0.0
        for cell in range(count):
            shore[cell] = abs(heights[cell] - heights[saddle]) if boards[index, cell] == FREE else -np.inf
            farthest = max(farthest, shore[cell])
        for cell in range(count - 1, -1, -1):
            if shore[cell] >= farthest - tolerances[index]:
                candidates[index, cell], decisive[index] = True, cell


class FarthestFromSaddle(WeakestLink):
    name, level_name = "farthest-from-saddle", "chosen voltage"
    mark = select_idlest_cells
    by_hand = (*WeakestLink.by_hand[:2], "Play the free cell whose signal is farthest from the last ring's.")

    def ranked(self, position: Position, signals: Numbers) -> Floats:
        """By distance from the saddle, with the sign kept, since the selector compares distances."""
        offsets = self._offsets(position, signals, ranks(signals))
        return np.asarray(ranks(np.abs(offsets)) * np.sign(offsets).astype(np.float64))

    def gaps(self, choice: Choice, signals: Numbers) -> Numbers:
        distances = np.abs(self._offsets(choice.position, signals, choice.signals))
        return np.asarray(np.abs(distances[choice.decisive] - distances))

    def path(self, choice: Choice) -> list[int] | None:
        """Only the loser's chain."""
        return None if choice.candidates else super().path(choice)

    def runners_up(self, choice: Choice) -> tuple[()]:
        return ()

    def outlook(self, signals: Floats, moves: Ints) -> Floats:
        return np.asarray(signals.mean(axis=1))

    def reason(self, position: Position, level: str) -> str:
        return f"the free cell farthest from the saddle's voltage, at {level}"

    def _offsets(self, position: Position, signals: Numbers, order: Floats) -> Numbers:
        return np.asarray(signals - signals[self.saddle(*self.terrain(position, order))])
