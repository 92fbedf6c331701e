"""Playing a block of a match's games in step, so that a batched player reads them all at once."""

import math
import random
import threading
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.experiments.match.registry import Entrant
from hexanalog.games.base import Game
from hexanalog.games.position import FREE, Position
from hexanalog.players.base import RESIGN, Player, PlayerFaultError
from hexanalog.players.gtp.client import DEFAULT_MOVE_SECONDS

_this_thread = threading.local()
"""Its `players` are those that the thread has open, and its `series` is the one that they play."""
_NOT_CHOSEN = RESIGN - 1
_ILLEGAL_MOVE = "A player made an illegal move."


class Played(NamedTuple):
    """`number` counts from 1. `starter` and `winner` are 0 for player A and 1 for B. A draw has no winner."""

    number: int
    starter: int
    winner: int | None
    moves: tuple[str, ...]
    survivors: tuple[int, ...] = ()
    """A's tanks and B's, in the tank game."""
    forfeit: str | None = None
    """If the loser forfeited the game, what it did."""


class _Choice(NamedTuple):
    """A player's moves on some boards. Where it forfeits, its move is RESIGN."""

    moves: Ints
    faults: dict[int, str]
    """What it did wrong, by the board's row."""


class Series(Protocol):
    """The games of a match. The tank game has a series of its own."""

    @property
    def name(self) -> str: ...

    def play(self, numbers: range) -> list[Played]: ...

    def opening(self, number: int) -> Any:
        """What a game's moves are played from."""


@dataclass(frozen=True)
class BoardSeries:
    """All that decides a match's games. Game n depends on nothing else, whoever plays it and when."""

    start: Position
    players: tuple[Entrant, ...]
    seed: int
    random_moves: int | None
    """Random moves before the players take over. None: two, and more once those openings are used up."""
    solver: str = "auto"
    move_seconds: float = DEFAULT_MOVE_SECONDS
    keeps_players: bool = True
    """A cluster's worker outlives the match, and must not keep its engines running."""
    forfeit: bool = False
    """Whether a player's fault loses it the game. Otherwise it stops the match."""

    def open_players(self) -> list[Player]:
        """Each thread keeps its players from block to block, since an engine is slow to start."""
        if getattr(_this_thread, "series", None) != self:
            close_players()
            _this_thread.players = [
                each.player(self.game, self.solver, self.move_seconds) for each in self.players
            ]
            _this_thread.series = self
        return list(_this_thread.players)

    @property
    def game(self) -> Game:
        return self.start.game

    @property
    def name(self) -> str:
        return self.game.name

    def opening(self, number: int) -> Position:
        return self.start

    def play(self, numbers: range) -> list[Played]:
        try:
            return self._play(numbers)
        finally:
            if not self.keeps_players:
                close_players()

    def _play(self, numbers: range) -> list[Played]:
        players = self.open_players()
        for player in players:
            player.new_game()
        block = self._new_block(numbers)
        for made in range(block.moves.shape[1]):
            if block.winners.all():
                break
            turn = self.start.turn + made
            for seat, player in enumerate(players):
                rows = block.waiting_for(seat, self.game.mover(turn), made)
                if len(rows):
                    choice = self._choice(player, block.boards[rows], turn, block.chances[rows, made])
                    block.record(rows, made, choice)
            block.make_moves(self.game.mover(turn), made)
        return block.played()

    def _new_block(self, numbers: range) -> "_Block":
        """Games with their random openings filled in, and a random number for each move to come."""
        free = np.flatnonzero(self.start.board == FREE).tolist()
        chances = np.array([np.random.default_rng([self.seed, each]).random(len(free)) for each in numbers])
        block = _Block(self.start, numbers, chances)
        for row, number in enumerate(numbers):
            opening = self._random_opening(free, number // 2)
            block.moves[row, : len(opening)] = opening
        return block

    def _choice(self, player: Player, boards: Ints, turn: int, chances: Floats) -> _Choice:
        try:
            moves = np.asarray(player.choose_many(self.game, boards, turn, chances))
        except PlayerFaultError as fault:
            if not self.forfeit:
                raise
            return _Choice(np.full(len(boards), RESIGN), dict.fromkeys(range(len(boards)), str(fault)))
        illegal = _illegal_rows(boards, moves)
        if illegal and not self.forfeit:
            raise PlayerFaultError(_ILLEGAL_MOVE)
        legal_moves = moves.copy()
        legal_moves[illegal] = RESIGN
        return _Choice(legal_moves, dict.fromkeys(illegal, _ILLEGAL_MOVE))

    def opening_length(self, number: int) -> int:
        """How many random moves open a game, counting games from 0."""
        free_count = int(np.count_nonzero(self.start.board == FREE))
        length, _ = self._length_and_place(free_count, number // 2)
        return length

    def _length_and_place(self, free_count: int, pair: int) -> tuple[int, int]:
        """The length of a pair of games' opening, and its place among the openings of that length.

        Unless the length is fixed, the pairs use up every opening of two moves, then of three, and so on.
        """
        longest = free_count // 2
        if self.random_moves is not None:
            return min(self.random_moves, longest), pair
        length = min(2, longest)
        place = pair
        while length < longest and place >= math.perm(free_count, length):
            place -= math.perm(free_count, length)
            length += 1
        return length, place

    def _random_opening(self, free: list[int], pair: int) -> list[int]:
        """Two games share each opening, one for each starter. None comes again until all have."""
        length, place = self._length_and_place(len(free), pair)
        total = math.perm(len(free), length)
        draw = random.Random(self.seed)
        # A stride near the golden section, and prime to the total, scatters through all the openings.
        stride = total * 618 // 1000 + draw.randrange(total // 20 + 1)
        while math.gcd(stride, total) != 1:
            stride += 1
        # The opening's number is its Lehmer code: each digit picks one of the sites that remain.
        code = (draw.randrange(total) + stride * place) % total
        remaining = list(free)
        sites = []
        for _ in range(length):
            code, index = divmod(code, len(remaining))
            sites.append(remaining.pop(index))
        return sites


class _Block:
    """Some games in step, with a row of each array for each."""

    def __init__(self, start: Position, numbers: range, chances: Floats) -> None:
        self._start = start
        self._numbers = numbers
        self._starters = np.array(numbers) % 2
        self._lengths = np.zeros(len(numbers), int)
        self._faults: dict[int, str] = {}
        self.chances = chances
        self.boards = np.tile(start.board, (len(numbers), 1))
        self.moves: Ints = np.full(chances.shape, _NOT_CHOSEN)
        self.winners = np.zeros(len(numbers), np.int8)
        """As the state of the winner's sites, or 0 while the game goes on."""

    def waiting_for(self, seat: int, mover: int, made: int) -> Ints:
        """The games in which player A (0) or B (1) is to choose this move."""
        has_the_move = self._seats_of(mover) == seat
        return np.flatnonzero((self.winners == 0) & has_the_move & (self.moves[:, made] == _NOT_CHOSEN))

    def record(self, rows: Ints, made: int, choice: _Choice) -> None:
        """Note these games' next moves, which `make_moves` then plays. `made` counts the moves before."""
        self.moves[rows, made] = choice.moves
        for index, fault in choice.faults.items():
            self._faults[int(rows[index])] = fault

    def make_moves(self, mover: int, made: int) -> None:
        own_state = mover + 1
        other_state = 2 - mover
        has_resigned = (self.winners == 0) & (self.moves[:, made] == RESIGN)
        self.winners[has_resigned] = other_state
        going = np.flatnonzero(self.winners == 0)
        self.boards[going, self.moves[going, made]] = own_state
        self._lengths[going] += 1
        self.winners[going] = self._start.game.winners_on(self.boards[going])

    def played(self) -> list[Played]:
        sites = self._start.game.sites
        winning_seats = self._seats_of(self.winners - 1).tolist()
        games = []
        for row, moves in enumerate(self.moves.tolist()):
            number = self._numbers[row]
            names = tuple(sites[site] for site in moves[: self._lengths[row]])
            winner = winning_seats[row] if self.winners[row] else None
            starter = number % 2
            games.append(Played(number + 1, starter, winner, names, forfeit=self._faults.get(row)))
        return games

    def _seats_of(self, player: int | Ints) -> Ints:
        """In each game, whether A (0) or B (1) has this side."""
        return np.asarray(np.where(player == self._start.mover, self._starters, 1 - self._starters))


def _illegal_rows(boards: Ints, moves: Ints) -> list[int]:
    is_on_board = (moves >= 0) & (moves < boards.shape[1])
    sites = np.where(is_on_board, moves, 0).astype(np.intp)
    is_free = boards[np.arange(len(boards)), sites] == FREE
    is_legal = (moves == RESIGN) | (is_on_board & is_free)
    return np.flatnonzero(~is_legal).tolist()


def close_players() -> None:
    for each in getattr(_this_thread, "players", ()):
        each.close()
    _this_thread.players = []
    _this_thread.series = None
