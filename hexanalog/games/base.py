"""What every game provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.basics.cached import cached_property
from hexanalog.basics.compiled import compiled
from hexanalog.basics.errors import (
    IllegalMoveError,
    InputError,
    UnknownSiteError,
    expect,
    too_large,
)
from hexanalog.basics.names import Names
from hexanalog.basics.phrases import printable, quoted
from hexanalog.games.goal import Rules, find_winners
from hexanalog.games.position import FREE, Position, on_board

MAX_SITES = 2_200_000


class Game(ABC):
    """A board and its rules. Games are immutable, and equal when their rules and boards are."""

    aim: ClassVar[str]
    """How the game is won, as a phrase for a legend."""
    period: ClassVar[int] = 2
    """After so many moves the order of turns repeats."""
    is_race: ClassVar[bool] = False
    """Whether both players could reach their goals on one board, so that it matters who is first."""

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

    @property
    @abstractmethod
    def rules(self) -> Rules:
        """The same again as tables, for code that is compiled."""

    def winners_on(self, boards: Ints) -> Ints:
        """For many boards: the winner's state, or 0 while the game goes on."""
        winners = np.empty(len(boards), dtype=np.int8)
        compiled(find_winners)(self.rules, boards, winners)
        return winners

    def to_networkx(self) -> Any:
        """The board as a graph of networkx, from which to wire a machine of your own.

        On a board of cells it is a `Graph` of the cells that touch, each with its `column` and `row` from 0.
        Its `graph["sides"]` has, for each player, the cells along each side that this player needs. In a
        switching game it is a `MultiGraph` whose keys are the links, and `graph["terminals"]` has the
        terminals.

        Examples:
            >>> ha.game("hex:2").to_networkx().graph["sides"]["black"]
            (('a1', 'b1'), ('a2', 'b2'))
        """
        from hexanalog.games.as_networkx import board_graph  # here, since networkx is slow to load

        return board_graph(self)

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

    def mover_by_count(self, firsts: int, seconds: int) -> int | None:
        """Whose turn it is after so many moves of each player, or None if only a pass could give them."""
        made = firsts + seconds
        seconds_in_turn = sum(self.mover(move) for move in range(made))
        return self.mover(made) if seconds_in_turn == seconds else None

    def start(self) -> Position:
        """The empty board.

        Examples:
            >>> ha.game("hex:5").start().to_play
            'black'
        """
        return Position(self, bytes(len(self.site_names)))

    def setup(self, stones: Mapping[str, Iterable[str]], to_play: str | None = None) -> Position:
        """A position with these sites for each player. Without `to_play`, the counts must tell the turn."""
        expect(stones, Mapping, f"sites for each player, such as {{{self.players[0]!r}: ['a1']}}")
        board = self._board_with(stones)
        if to_play is not None:
            return on_board(self, board, self.player_index(to_play))
        firsts = int(np.count_nonzero(board == 1))
        seconds = int(np.count_nonzero(board == 2))
        if self.mover_by_count(firsts, seconds) is None and not self.winner_on(board):
            one, other = self.players
            raise InputError(
                f"With {firsts} for {one} and {seconds} for {other}, it could be either's turn. "
                f"Add to_play={one} or to_play={other}."
            )
        return on_board(self, board, self.mover(firsts + seconds))

    def _board_with(self, stones: Mapping[str, Iterable[str]]) -> Ints:
        board = np.zeros(len(self.site_names), dtype=np.int8)
        for player, given in stones.items():
            state = self.player_index(player) + 1
            expect(given, Iterable, "a list of sites")
            names = given.replace(",", " ").split() if isinstance(given, str) else given
            for name in names:
                site = self.site_index(str(name))
                if board[site] not in (FREE, state):
                    raise IllegalMoveError(f"{quoted(name)} can't be set up for both players.")
                board[site] = state
        return board

    def site_index(self, name: str) -> int:
        site = self.find_site(name)
        if site is None:
            hint = self.site_hint(name)
            raise UnknownSiteError(f"{quoted(name)} is no site of {printable(self.name)}. {hint}")
        return site

    def player_index(self, player: str) -> int:
        name = str(player).strip().lower()
        if name not in self.players:
            raise InputError(f"The players are {' and '.join(self.players)}, not {quoted(player)}.")
        return self.players.index(name)

    def mirrored(self, site: int) -> int | None:
        """The site that is to the second player what this one is to the first, if the board has one."""
        return None

    def __repr__(self) -> str:
        return f"ha.game({self.name!r})"


def check_site_count(name: str, count: int) -> None:
    if count > MAX_SITES:
        raise too_large(name, f"it has {count:,} sites, and the limit is {MAX_SITES:,}")
