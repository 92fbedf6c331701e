"""Immutable positions."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.basics.errors import IllegalMoveError, InputError, UnknownSiteError, expect, printable, quoted

if TYPE_CHECKING:
    from hexanalog.games.base import Game

FREE = 0


@dataclass(frozen=True, repr=False)
class Position:
    """A game after some moves. Get one from `game.start()`, and the next from `play`."""

    game: Game
    _board: bytes
    moves: tuple[str, ...]

    @property
    def board(self) -> Ints:
        """A read-only int8 for each site: 0 is free, 1 the first player's, 2 the second's."""
        return np.frombuffer(self._board, dtype=np.int8)

    @cached_property
    def winner(self) -> str | None:
        return self.game.winner_on(self.board)

    @property
    def to_play(self) -> str | None:
        """Whose turn it is, or None once the game is over."""
        return None if self.winner else self.game.players[self.game.mover(len(self.moves))]

    @property
    def stones(self) -> dict[str, tuple[str, ...]]:
        """Each player's sites, in board order."""
        return {player: self._sites_in(state) for state, player in enumerate(self.game.players, start=1)}

    @property
    def legal_moves(self) -> tuple[str, ...]:
        return () if self.winner else self._sites_in(FREE)

    def play(self, *moves: str) -> Position:
        """The position after these moves. Raises UnknownSiteError or IllegalMoveError."""
        sites, fault = self._sites_of(moves)
        # A move after the end is reported before any fault that follows it.
        if moves and self._after(sites[: len(moves) - 1]).winner:
            end = self.moves_until_end(sites)
            raise IllegalMoveError(
                f"Move {len(self.moves) + end + 1}, {quoted(moves[end])}, comes after the end: "
                f"the game is over, and {self._after(sites[:end]).winner} has won."
            )
        if fault:
            raise fault
        return self._after(sites)

    def moves_until_end(self, sites: Sequence[int]) -> int:
        """How many of these free sites are played, in order, before the game is over."""
        return bisect_left(range(len(sites)), True, key=lambda count: bool(self._after(sites[:count]).winner))

    def _sites_of(self, moves: Sequence[str]) -> tuple[list[int], InputError | None]:
        """The sites up to the first move that is unknown or taken, and that move's error."""
        sites: dict[int, None] = {}
        for number, move in enumerate(moves, start=len(self.moves) + 1):
            site = self.game.find_site(move) if isinstance(move, str) else None
            if site is None:
                where = f"Move {number}, {quoted(move)}, is no site of {printable(self.game.name)}."
                return list(sites), UnknownSiteError(f"{where} {self.game.site_hint(str(move))}")
            if self._board[site] != FREE or site in sites:
                return list(sites), IllegalMoveError(f"Move {number}, {quoted(move)}, is already occupied.")
            sites[site] = None
        return list(sites), None

    def _after(self, sites: Sequence[int]) -> Position:
        if not sites:
            return self
        board = bytearray(self._board)
        for moves_made, site in enumerate(sites, start=len(self.moves)):
            board[site] = self.game.mover(moves_made) + 1
        names = self.game.site_names
        return Position(self.game, bytes(board), self.moves + tuple(names[site] for site in sites))

    def _sites_in(self, state: int) -> tuple[str, ...]:
        names = self.game.site_names
        return tuple(names[site] for site in np.flatnonzero(self.board == state).tolist())

    def __str__(self) -> str:
        return printable(" ".join((self.game.name, *self.moves)))

    def __repr__(self) -> str:
        played = f".play({', '.join(map(repr, self.moves))})" if self.moves else ""
        return f"{self.game!r}.start(){played}"

    def _repr_svg_(self) -> str | None:
        from hexanalog.views.pictures import notebook_svg

        return notebook_svg(self)


def checked_position(position: Position) -> Position:
    expect(position, Position, "a position, such as ha.position('hex:7 d4') or game.start()")
    return position
