"""Perfect play for a survey, which asks about whole layers of boards."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from hexanalog.basics.arrays import Ints, Mask
from hexanalog.experiments.refute.beam import moved
from hexanalog.experiments.tune.hex_referee import black_wins
from hexanalog.experiments.workers import Workers
from hexanalog.games.base import Game
from hexanalog.games.hex import Hex
from hexanalog.games.switching import SwitchingGame
from hexanalog.players.lehman import short_wins

# The most boards in one task: 50,000 of Shannon's cage, and fewer of a larger game.
_LARGEST_TASK = 50_000
CAGE_LINKS = 25
_LARGEST_HEX_TASK = 5_000


def winning_side(game: Game) -> int:
    """The side that is tuned: the first, except on a Hex board where White's sides are the nearer pair."""
    return int(isinstance(game, Hex) and game.columns < game.rows)


@dataclass(frozen=True)
class Referee:
    game: Game
    side: int
    """The machine's, as an index of the game's players."""
    workers: Workers
    seconds_left: Callable[[], float]

    def winning(self, boards: Ints, asked: Mask) -> Mask:
        """Which of the machine's moves, among those asked about, keep the win."""
        after = moved(boards, asked, self.side + 1)
        game = self.game
        answers = []
        for answer in self._in_hex(game, after) if isinstance(game, Hex) else self._by_lehman(after):
            self.seconds_left()
            answers.append(answer)
        good = np.zeros_like(asked)
        good[asked] = np.concatenate(answers)
        return good

    def _by_lehman(self, boards: Ints) -> Iterator[Mask]:
        assert isinstance(self.game, SwitchingGame)
        plays_short = self.game.players[self.side] == "short"
        task_size = _LARGEST_TASK * CAGE_LINKS // max(len(self.game.sites), CAGE_LINKS)
        tasks = np.array_split(boards, len(boards) // task_size + 1)
        judge = partial(short_wins, self.game, short_to_play=not plays_short)
        for answer in self.workers.map(judge, tasks) if len(tasks) > 1 else map(judge, tasks):
            yield answer == plays_short

    def _in_hex(self, game: Hex, boards: Ints) -> Iterator[Mask]:
        """In this process, whose table remembers the earlier rounds."""
        plays_black = self.side == 0
        for task in np.array_split(boards, len(boards) // _LARGEST_HEX_TASK + 1):
            yield black_wins(game, task, black_to_play=not plays_black) == plays_black
