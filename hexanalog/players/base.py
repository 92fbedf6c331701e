"""What every player provides."""

from abc import ABC, abstractmethod

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.basics.errors import SolverError
from hexanalog.games.base import Game
from hexanalog.games.position import FREE, Position, at_turn

RESIGN = -1


class PlayerFaultError(SolverError):
    """A player crashed, hung or broke the rules in a game. It may forfeit that game, and play the next."""


class Player(ABC):
    """Subclass it and write `choose`. All luck must come from `chance`, so that a match can be repeated."""

    uses_chance = False
    """Whether chance alone makes its games differ. If neither player's does, a match varies the openings."""
    batched = False
    """Whether `choose_many` is far quicker than `choose` for each."""

    @abstractmethod
    def choose(self, position: Position, chance: float) -> str | None:
        """A free site, or None to resign. `chance` is uniform from 0 to 1."""

    def choose_many(self, game: Game, boards: Ints, turn: int, chances: Floats) -> Ints:
        """A site's index, or RESIGN, for each board. An unknown site is an index past the last."""
        moves = []
        for board, chance in zip(boards, chances.tolist(), strict=True):
            move = self.choose(at_turn(game, board, turn), chance)
            moves.append(_index_of(game, move))
        return np.array(moves)

    def new_game(self) -> None:  # noqa: B027 (most players keep nothing)
        """Forget whatever earlier games left behind."""

    def close(self) -> None:  # noqa: B027
        """Give up whatever the player holds, such as a process."""


class RandomPlayer(Player):
    batched = True
    uses_chance = True

    def choose(self, position: Position, chance: float) -> str:
        free = position.legal_moves
        return free[int(chance * len(free))]

    def choose_many(self, game: Game, boards: Ints, turn: int, chances: Floats) -> Ints:
        return pick_marked(boards == FREE, chances)


def pick_marked(marked: Mask, chances: Floats) -> Ints:
    """In each row, the marked column that lies this share of the way through the marked ones."""
    marked_so_far = marked.cumsum(axis=1)
    to_skip = (chances * marked_so_far[:, -1]).astype(int)
    return np.asarray((marked_so_far > to_skip[:, None]).argmax(axis=1))


def _index_of(game: Game, move: str | None) -> int:
    if move is None:
        return RESIGN
    site = game.find_site(str(move))
    return len(game.sites) if site is None else site
