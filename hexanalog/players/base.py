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
        """A site's index, or RESIGN, for each board."""
        moves = (
            self.choose(at_turn(game, board, turn), chance)
            for board, chance in zip(boards, chances.tolist(), strict=True)
        )
        found = [RESIGN if move is None else game.find_site(str(move)) for move in moves]
        return np.array([len(game.sites) if site is None else site for site in found])

    def new_game(self) -> None:  # noqa: B027 (most players keep nothing)
        """Forget whatever earlier games left behind."""

    def close(self) -> None:  # noqa: B027
        """Give up whatever the player holds, such as a process."""


class RandomPlayer(Player):
    batched = uses_chance = True

    def choose(self, position: Position, chance: float) -> str:
        return (free := position.legal_moves)[int(chance * len(free))]

    def choose_many(self, game: Game, boards: Ints, turn: int, chances: Floats) -> Ints:
        return pick_marked(boards == FREE, chances)


def pick_marked(marked: Mask, chances: Floats) -> Ints:
    """In each row, the marked column that lies this share of the way through the marked ones."""
    passed = marked.cumsum(axis=1)
    return np.asarray((passed > (chances * passed[:, -1]).astype(int)[:, None]).argmax(axis=1))
