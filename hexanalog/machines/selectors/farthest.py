"""A selector for the negative game, of our own design: Nash's rule turned round.

The saddle is where a stone matters most, and in this game nobody wants to matter. So the machine plays the
free cell whose voltage lies farthest from the saddle's.
"""

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Numbers
from hexanalog.games.position import FREE, Position
from hexanalog.machines.selectors.base import Choice, Marking, ranks
from hexanalog.machines.selectors.saddle import CellGraph, fill_heights, room_to_flood, saddle_cell
from hexanalog.machines.selectors.weakest_link import SaddleSelector, WeakestLink


def select_farthest_cells(work: Marking, graph: CellGraph) -> None:
    signals, boards, movers, tolerances, candidates, decisive = work
    count = boards.shape[1]
    heights = np.empty(count)
    distances = np.empty(count)
    room = room_to_flood(count)
    for index in range(len(boards)):
        fill_heights(heights, signals[index], boards[index], movers[index])
        saddle = saddle_cell(heights, graph, movers[index], room)
        decisive[index] = saddle
        if saddle < 0:
            continue
        farthest = 0.0
        for cell in range(count):
            distances[cell] = abs(heights[cell] - heights[saddle]) if boards[index, cell] == FREE else -np.inf
            farthest = max(farthest, distances[cell])
        for cell in range(count - 1, -1, -1):  # backwards, so that the first candidate ends up decisive
            if distances[cell] >= farthest - tolerances[index]:
                candidates[index, cell] = True
                decisive[index] = cell


class FarthestFromSaddle(SaddleSelector):
    name = "farthest-from-saddle"
    level_name = "chosen voltage"
    mark = select_farthest_cells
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

    def outlook(self, signals: Floats, moves: Ints) -> Floats:
        return np.asarray(signals.mean(axis=1))

    def reason(self, position: Position, level: str) -> str:
        return f"the free cell farthest from the saddle's voltage, at {level}"

    def _offsets(self, position: Position, signals: Numbers, order: Floats) -> Numbers:
        """Each signal less the saddle's, which is found from floats in the same `order`."""
        return np.asarray(signals - signals[self.saddle(*self.terrain(position, order))])
