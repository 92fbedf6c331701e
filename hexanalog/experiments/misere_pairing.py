"""Nash's remark that a pairing for Hex would also win the negative game, played out against every defence.

The winner answers in the pairs, and leaves the pairing's first cell to the loser, who is thereby forced to
connect. Dummies are paired too. On an even board one is left over, so Black takes it, and uses the pairing
transposed.
"""

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.formats.position_text import game
from hexanalog.games.position import FREE
from hexanalog.players.pairing import Pairing


def pairing_wins_misere(found: Pairing) -> bool:
    strategy = _Strategy(found)
    board = strategy.game
    layer = {strategy.start.tobytes()}  # the distinct boards on which the opponent is to move
    while layer:
        next_layer = set()
        for data in layer:
            stones = np.frombuffer(data, np.int8)
            for site in np.flatnonzero(stones == FREE):
                after = stones.copy()
                after[site] = strategy.other
                if board.winner_on(after):  # the opponent has connected, and so lost
                    continue
                after[strategy.reply(after)] = strategy.own
                if board.winner_on(after):
                    return False
                next_layer.add(after.tobytes())
        layer = next_layer
    return True


class _Strategy:
    def __init__(self, found: Pairing) -> None:
        self.game = game(found.game.name.replace("hex", "misere"))
        cells = range(len(self.game.sites))
        self._is_even = len(cells) % 2 == 0
        # The states of its own stones and of the opponent's.
        self.own = 1 if self._is_even else 2
        self.other = 3 - self.own

        self._shunned = self._cell(str(found.first))
        paired = [self._cell(name) for pair in found.pairs or () for name in pair]
        paired += [cell for cell in cells if cell not in (*paired, self._shunned)]
        self.start = np.zeros(len(cells), np.int8)
        if self._is_even:
            self.start[paired.pop()] = self.own
        self._partner = {cell: paired[index ^ 1] for index, cell in enumerate(paired)}

    def reply(self, stones: Ints) -> int:
        """The partner of the opponent's cell, or else a cell of a whole pair, or else any."""
        free = [cell for cell in self._partner if stones[cell] == FREE]
        urgent = [cell for cell in free if stones[self._partner[cell]] == self.other]
        in_whole_pair = [cell for cell in free if stones[self._partner[cell]] == FREE]
        return (urgent or in_whole_pair or free or [self._shunned])[0]

    def _cell(self, name: str) -> int:
        cell = self.game.sites.index(name)
        return (self.game.mirrored(cell) or 0) if self._is_even else cell
