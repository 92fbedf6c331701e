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

_open = threading.local()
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
        if getattr(_open, "series", None) != self:
            close_players()
            _open.players = [each.player(self.game, self.solver, self.move_seconds) for each in self.players]
            _open.series = self
        return list(_open.players)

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
        game, players, count = self.game, self.open_players(), len(numbers)
        for each in players:
            each.new_game()
        free = np.flatnonzero(self.start.board == FREE).tolist()
        boards, moves = np.tile(self.start.board, (count, 1)), np.full((count, len(free)), -1)
        for row, number in enumerate(numbers):
            forced = self._random_opening(free, number // 2)
            moves[row, : len(forced)] = forced
        chances = np.array([np.random.default_rng([self.seed, each]).random(len(free)) for each in numbers])
        starters, lengths, winners = np.array(numbers) % 2, np.zeros(count, int), np.zeros(count, np.int8)
        faults: dict[int, str] = {}

        for made in range(len(free)):
            turn, going = self.start.turn + made, np.flatnonzero(winners == 0)
            if not len(going):
                break
            mover = game.mover(turn)
            for seat, each in enumerate(players):
                rows = going[(starters[going] ^ mover ^ self.start.mover == seat) & (moves[going, made] < 0)]
                if len(rows):
                    choice = self._choice(each, boards[rows], turn, chances[rows, made])
                    moves[rows, made] = choice.moves
                    for index, fault in choice.faults.items():
                        faults[numbers[rows[index]]] = fault
            resigned = moves[going, made] == RESIGN
            winners[going[resigned]], going = 2 - mover, going[~resigned]
            sites = moves[going, made]
            boards[going, sites] = mover + 1
            lengths[going] += 1
            winners[going] = game.winners_on(boards[going])

        seats = ((winners - 1) ^ self.start.mover ^ starters).tolist()
        names = (
            tuple(game.sites[site] for site in row[:end])
            for row, end in zip(moves.tolist(), lengths, strict=True)
        )
        return [
            Played(number + 1, number % 2, seat if state else None, played, forfeit=faults.get(number))
            for number, seat, state, played in zip(numbers, seats, winners, names, strict=True)
        ]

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
        """The length of a pair of games' opening, and its place among the openings of that length."""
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
        total, draw = math.perm(len(free), length), random.Random(self.seed)
        # A stride near the golden section, and prime to the total, scatters through all the openings.
        stride = total * 618 // 1000 + draw.randrange(total // 20 + 1)
        while math.gcd(stride, total) != 1:
            stride += 1
        code, remaining, sites = (draw.randrange(total) + stride * place) % total, list(free), []
        for _ in range(length):
            code, index = divmod(code, len(remaining))
            sites.append(remaining.pop(index))
        return sites


def _illegal_rows(boards: Ints, moves: Ints) -> list[int]:
    is_on_board = (moves >= 0) & (moves < boards.shape[1])
    sites = np.where(is_on_board, moves, 0).astype(np.intp)
    is_free = boards[np.arange(len(boards)), sites] == FREE
    is_legal = (moves == RESIGN) | (is_on_board & is_free)
    return np.flatnonzero(~is_legal).tolist()


def close_players() -> None:
    for each in getattr(_open, "players", ()):
        each.close()
    _open.players, _open.series = [], None
