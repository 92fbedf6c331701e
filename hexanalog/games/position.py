"""Immutable positions."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.basics.cached import cached_property
from hexanalog.basics.display import Drawable
from hexanalog.basics.errors import IllegalMoveError, InputError, UnknownSiteError, expect
from hexanalog.basics.phrases import printable, quoted

if TYPE_CHECKING:
    from hexanalog.games.base import Game

FREE = 0
PASS = "pass"
SWAP_PIECES = "swap-pieces"
SWAP_SIDES = "swap-sides"
SPECIAL_MOVES = {PASS: PASS, "swap": SWAP_PIECES, SWAP_PIECES: SWAP_PIECES, SWAP_SIDES: SWAP_SIDES}


@dataclass(frozen=True, repr=False)
class Position(Drawable):
    """A game after some moves. Get one from `game.start()` or `game.setup()`, and the next from `play`."""

    game: Game
    _board: bytes
    moves: tuple[str, ...] = ()
    turn: int = 0
    _setup: Position | None = None
    annotations: Any = field(default=None, compare=False)
    """What the record that it came from says beside the moves, for writing it again."""

    @property
    def board(self) -> Ints:
        """A read-only int8 for each site: 0 is free, 1 the first player's, 2 the second's."""
        return np.frombuffer(self._board, dtype=np.int8)

    @cached_property
    def winner(self) -> str | None:
        return self.game.winner_on(self.board)

    @property
    def mover(self) -> int:
        """The index in `game.players` of whoever is next, even once the game is over."""
        return self.game.mover(self.turn)

    def mover_after(self, stones: int) -> int:
        return self.game.mover(self.turn + stones)

    @property
    def to_play(self) -> str | None:
        """Whose turn it is, or None once the game is over."""
        return None if self.winner else self.game.players[self.mover]

    @property
    def stones(self) -> dict[str, tuple[str, ...]]:
        """Each player's sites, in board order."""
        return {player: self._sites_in(state) for state, player in enumerate(self.game.players, start=1)}

    @property
    def legal_moves(self) -> tuple[str, ...]:
        """The free sites, while the game goes on."""
        return () if self.winner else self._sites_in(FREE)

    @property
    def origin(self) -> Position:
        """The position from which `moves` were played, with what their record said."""
        if not self.moves:
            return self
        start = self._setup or self.game.start()
        return start if self.annotations is None else replace(start, annotations=self.annotations)

    def play(self, *moves: str) -> Position:
        """The position after these moves. Raises UnknownSiteError or IllegalMoveError.

        A move is a site, `pass`, or as the second move of Hex `swap-pieces` (also `swap`) or `swap-sides`.

        Examples:
            >>> ha.position("hex:5").play("c3", "b4").moves
            ('c3', 'b4')
        """
        position = self
        for special, run in groupby(moves, self._special):
            if special:
                for move in run:
                    position = position._after_special(move, special)
            else:
                position = position._after_stones(list(run))
        return position

    def history(self) -> list[Position]:
        """The position before each move, and then this one."""
        return list(accumulate(self.moves, Position.play, initial=self.origin))

    def moves_until_end(self, sites: Sequence[int]) -> int:
        """How many of these free sites are played, in order, before the game is over."""

        def is_over_after(count: int) -> bool:
            return bool(self._after(sites[:count]).winner)

        return bisect_left(range(len(sites)), True, key=is_over_after)

    def _special(self, move: str) -> str | None:
        """The pass or swap that a word means. A site of that name comes first."""
        if not isinstance(move, str):
            return None
        special = SPECIAL_MOVES.get(move.strip().lower())
        if special and self.game.find_site(move) is None:
            return special
        return None

    def _after_special(self, move: str, special: str) -> Position:
        if self.winner:
            raise self._too_late(move)
        if special == PASS:
            return self._then(self._board, (special,), self.turn + 1)
        where = f"Move {len(self.moves) + 1}, {quoted(move)}"
        taken = np.flatnonzero(self.board)
        if len(self.moves) != 1 or len(taken) != 1 or self.moves[0] == PASS:
            raise IllegalMoveError(f"{where}, can only be the answer to the first stone.")
        if special == SWAP_SIDES:
            return self._then(self._board, (special,), self.turn)
        mirrored = self.game.mirrored(int(taken[0]))
        if mirrored is None:
            why = "has no mirror image in this game or on this shape"
            raise IllegalMoveError(f"{where}, {why}. Use swap-sides.")
        board = bytearray(len(self._board))
        board[mirrored] = self.mover + 1
        return self._then(bytes(board), (special,), self.turn + 1)

    def _after_stones(self, moves: Sequence[str]) -> Position:
        sites, fault = self._sites_of(moves)
        # A move after the end is reported before any fault that follows it.
        if self._after(sites[: len(moves) - 1]).winner:
            end = self.moves_until_end(sites)
            raise self._after(sites[:end])._too_late(moves[end])
        if fault:
            raise fault
        return self._after(sites)

    def _too_late(self, move: str) -> IllegalMoveError:
        return IllegalMoveError(
            f"Move {len(self.moves) + 1}, {quoted(move)}, comes after the end: "
            f"the game is over, and {self.winner} has won."
        )

    def _sites_of(self, moves: Sequence[str]) -> tuple[list[int], InputError | None]:
        """The sites up to the first move that is unknown or taken, and that move's error."""
        sites: dict[int, None] = {}  # a set that keeps its order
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
        for turn, site in enumerate(sites, start=self.turn):
            board[site] = self.game.mover(turn) + 1
        names = self.game.site_names
        return self._then(bytes(board), tuple(names[site] for site in sites), self.turn + len(sites))

    def _then(self, board: bytes, moves: tuple[str, ...], turn: int) -> Position:
        """The position with this board and turn, which these further moves have led to."""
        setup = self._setup
        if not self.moves:
            setup = self if self._is_set_up else None
        return replace(self, _board=board, moves=self.moves + moves, turn=turn, _setup=setup)

    @property
    def _is_set_up(self) -> bool:
        return bool(self.turn) or bool(self.board.any())

    def _sites_in(self, state: int) -> tuple[str, ...]:
        names = self.game.site_names
        return tuple(names[site] for site in np.flatnonzero(self.board == state).tolist())

    def words(self) -> list[str]:
        """What follows the game's name on a command line."""
        origin = self.origin
        if not origin._is_set_up:
            return list(self.moves)
        stones = []
        for player, sites in origin.stones.items():
            if sites:
                stones.append(f"{player}={','.join(map(typed, sites))}")
        return [*stones, f"to_play={self.game.players[origin.mover]}", *self.moves]

    def __str__(self) -> str:
        return printable(" ".join((self.game.name, *self.words())))

    def __repr__(self) -> str:
        origin = self.origin
        start = "start()"
        if origin._is_set_up:
            start = f"setup({origin.stones!r}, {self.game.players[origin.mover]!r})"
        played = f".play({', '.join(map(repr, self.moves))})" if self.moves else ""
        return f"{self.game!r}.{start}{played}"


def typed(site: str) -> str:
    """A site's name as one word of a list."""
    return f'"{site}"' if any(char.isspace() or char in ",;" for char in site) else site


def on_board(game: Game, board: Ints, mover: int) -> Position:
    """The position that is set up with these stones, for the player of this index."""
    # The count of stones gives the turn if it can. In Tate, it tells a player's first stone from the second.
    turn = int(np.count_nonzero(board)) % game.period
    if game.mover(turn) != mover:
        turn = next(turn for turn in range(game.period) if game.mover(turn) == mover)
    return at_turn(game, board, turn)


def with_stone_toggled(position: Position, site: str, player: str) -> Position:
    """A set-up that has this player's stone there, or has lost it if it was."""
    game = position.game
    index = game.site_index(site)
    state = game.player_index(player) + 1
    board = position.board.copy()
    board[index] = FREE if board[index] == state else state
    return on_board(game, board, position.mover)


def at_turn(game: Game, board: Ints, turn: int) -> Position:
    return Position(game, board.astype(np.int8).tobytes(), (), turn)


def checked_position(position: Position) -> Position:
    expect(position, Position, "a position, such as ha.position('hex:7 d4') or game.start()")
    return position


def game_over(position: Position) -> str:
    """How a message starts that turns a finished game down."""
    return f"The game is over: {position.winner} has won"


def check_unfinished(position: Position, consequence: str = "") -> None:
    if checked_position(position).winner:
        raise InputError(f"{game_over(position)}{consequence}.")


def as_positions(given: Position | Iterable[Position]) -> Iterable[Position]:
    is_many = isinstance(given, Iterable) and not isinstance(given, str)
    return map(checked_position, cast(Iterable[Position], given if is_many else [given]))
