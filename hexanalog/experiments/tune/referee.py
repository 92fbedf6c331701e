"""Perfect play for a survey, which plays out a machine's lines and asks about whole layers of boards."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from hexanalog.basics.arrays import Ints, Mask
from hexanalog.experiments.refute.beam import moved
from hexanalog.experiments.workers import Workers
from hexanalog.games.base import Game
from hexanalog.games.hex import Hex
from hexanalog.games.position import on_board
from hexanalog.games.switching import SwitchingGame
from hexanalog.players.lehman import short_wins
from hexanalog.players.perfect import Oracle, oracle_of

# The most boards in one task: 50,000 of Shannon's cage, and fewer of a larger game.
_LARGEST_TASK = 50_000
CAGE_LINKS = 25
_SEARCHES_IN_A_TASK = 500
_REMEMBERED_ANSWERS = 500_000
_SOLVER_MEGABYTES = 100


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
        judged = self._by_search if isinstance(self.game, Hex) else self._by_lehman
        answers = []
        for answer in judged(after):
            self.seconds_left()  # raises TimeoutError once there are none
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

    def _by_search(self, boards: Ints) -> Iterator[Mask]:
        """In this process, which remembers the answers of earlier rounds."""
        for task in np.array_split(boards, len(boards) // _SEARCHES_IN_A_TASK + 1):
            winners = self.game.winners_on(task)
            wins = winners == self.side + 1
            for row in np.flatnonzero(winners == 0):
                wins[row] = not _mover_wins(self.game, task[row].tobytes(), 1 - self.side)
            yield wins


@lru_cache(maxsize=_REMEMBERED_ANSWERS)
def _mover_wins(game: Game, board: bytes, mover: int) -> bool:
    return _oracle(game).mover_wins(on_board(game, np.frombuffer(board, np.int8), mover), math.inf)


@lru_cache(maxsize=1)
def _oracle(game: Game) -> Oracle:
    return oracle_of(game, _SOLVER_MEGABYTES)
