"""What every game provides."""

from abc import ABC, abstractmethod
from functools import cached_property

from hexanalog.basics.arrays import Ints
from hexanalog.basics.errors import TooLargeError
from hexanalog.basics.names import Names
from hexanalog.games.position import Position

MAX_SITES = 2_200_000


class Game(ABC):
    """A board and its rules. Games are immutable, and equal when their rules and boards are."""

    @property
    @abstractmethod
    def name(self) -> str:
        """The game as the command line spells it, such as `hex:7`."""

    @property
    @abstractmethod
    def players(self) -> tuple[str, str]:
        """The two players, the one who starts first."""

    @property
    @abstractmethod
    def site_names(self) -> Names: ...

    @abstractmethod
    def winner_on(self, board: Ints) -> str | None:
        """Who has won on this board. More stones never take a win away."""

    @abstractmethod
    def site_hint(self, name: str) -> str:
        """A sentence that helps whoever typed this unknown site."""

    @cached_property
    def sites(self) -> tuple[str, ...]:
        """The names of the sites, in board order."""
        return tuple(self.site_names)

    @property
    def options(self) -> tuple[str, ...]:
        """What a command line needs beside the name to mean this game."""
        return ()

    def find_site(self, name: str) -> int | None:
        """The site that a typed name means, if any."""
        return self.site_names.find(name.strip().lower())

    def mover(self, moves_made: int) -> int:
        """The index in `players` of whoever makes the next move."""
        return moves_made % 2

    def start(self) -> Position:
        """The empty board."""
        return Position(self, bytes(len(self.site_names)), ())

    def __repr__(self) -> str:
        return f"ha.game({self.name!r})"


def check_site_count(name: str, count: int) -> None:
    if count > MAX_SITES:
        raise TooLargeError(f"{name} is too large: it has {count:,} sites, and the limit is {MAX_SITES:,}.")
