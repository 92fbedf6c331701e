"""Perfect play, within a budget. Past it there is no answer, and never a guess."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from hexanalog.basics.errors import InputError, SolverError, whole_number
from hexanalog.basics.phrases import printable
from hexanalog.basics.progress import check_time, deadline_in
from hexanalog.games.base import Game
from hexanalog.games.cells import CellGame
from hexanalog.games.hex import Hex
from hexanalog.games.position import Position, checked_position
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.read import read
from hexanalog.players.base import Player
from hexanalog.players.hex_solver import MAX_CELLS, HexSolver
from hexanalog.players.lehman import short_wins
from hexanalog.players.small_solver import MAX_FREE, SmallSolver

DEFAULT_SECONDS = 600.0
DEFAULT_MEGABYTES = 1_000
MAX_LINKS = 50_000


class OutOfReachError(TimeoutError):
    """No time would be enough."""


class Oracle(ABC):
    """Answers for unfinished positions of one game. Each raises TimeoutError past the deadline."""

    @abstractmethod
    def mover_wins(self, position: Position, deadline: float) -> bool: ...

    def winner(self, position: Position, deadline: float) -> str:
        """For a finished position too."""
        if position.winner:
            return position.winner
        winner = position.mover if self.mover_wins(position, deadline) else 1 - position.mover
        return position.game.players[winner]

    def winning_move(self, position: Position, deadline: float) -> str | None:
        if not self.mover_wins(position, deadline):
            return None
        # The machine's favourites are tried first. Rounding keeps noise from deciding between equals.
        signals = read(position, "ideal").signals
        likeliest = sorted(signals, key=lambda site: -round(float(signals[site] or 0), 9))
        return next(self._winning(position, likeliest, deadline))

    def winning_moves(self, position: Position, deadline: float) -> list[str]:
        if not self.mover_wins(position, deadline):
            return []
        return list(self._winning(position, position.legal_moves, deadline))

    def _winning(self, position: Position, moves: Sequence[str], deadline: float) -> Iterator[str]:
        for move in moves:
            check_time(deadline)
            if self.winner(position.play(move), deadline) == position.to_play:
                yield move


class _SwitchingOracle(Oracle):
    def __init__(self, game: SwitchingGame) -> None:
        self._game = game

    def mover_wins(self, position: Position, deadline: float) -> bool:
        check_time(deadline)
        short_to_play = position.to_play == "short"
        is_won_by_short = bool(short_wins(self._game, position.board[None], short_to_play)[0])
        return is_won_by_short == short_to_play


class _HexOracle(Oracle):
    def __init__(self, game: Hex, megabytes: int) -> None:
        self._solver = HexSolver(game, megabytes)

    def mover_wins(self, position: Position, deadline: float) -> bool:
        return self.winning_move(position, deadline) is not None

    def winning_move(self, position: Position, deadline: float) -> str | None:
        cell = self._solver.winning_move(position.board, position.mover, deadline)
        return position.game.sites[cell] if cell >= 0 else None

    def winning_moves(self, position: Position, deadline: float) -> list[str]:
        cells = self._solver.winning_moves(position.board, position.mover, deadline)
        return [position.game.sites[cell] for cell in cells]


class _SmallOracle(Oracle):
    def __init__(self, megabytes: int) -> None:
        self._megabytes = megabytes
        self._solver: SmallSolver | None = None

    def mover_wins(self, position: Position, deadline: float) -> bool:
        if len(position.legal_moves) > MAX_FREE:
            raise OutOfReachError(f"It has more than {MAX_FREE} free cells, which is too many to search.")
        if not (self._solver and self._solver.covers(position)):
            self._solver = SmallSolver(position, self._megabytes)
        return self._solver.winner(position, deadline) == position.mover + 1


def oracle_for(game: Game, megabytes: int = DEFAULT_MEGABYTES) -> Oracle | None:
    """None if the board is past every solver's reach."""
    sites = len(game.site_names)
    if isinstance(game, SwitchingGame):
        return _SwitchingOracle(game) if sites <= MAX_LINKS else None
    if type(game) is Hex and sites <= MAX_CELLS:
        return _HexOracle(game, megabytes)
    if isinstance(game, CellGame) and sites <= MAX_CELLS:
        return _SmallOracle(megabytes)
    return None


def oracle_of(game: Game, megabytes: int = DEFAULT_MEGABYTES) -> Oracle:
    """For work that can't do without one."""
    oracle = oracle_for(game, megabytes)
    if oracle is None:
        raise InputError(out_of_reach(game))
    return oracle


def out_of_reach(game: Game) -> str:
    return f"{printable(game.name)} is too large to solve: up to {MAX_CELLS} cells or {MAX_LINKS:,} links."


@dataclass(frozen=True)
class Solution:
    winner: str
    """A player, or `unknown`."""
    winning_moves: tuple[str, ...] | None
    """All of them, in board order; None if unknown."""
    reason: str = ""
    """Why it is unknown, and what was found on the way."""


def solve(
    position: Position, *, seconds: float = DEFAULT_SECONDS, megabytes: int = DEFAULT_MEGABYTES
) -> Solution:
    """Find who wins with perfect play, and by which moves.

    Args:
        position: The position, as `position` gives it.
        seconds: How long it may take.
        megabytes: The memory that the search may use.

    Returns:
        The `winner` and all the `winning_moves`. Past a limit the winner is `"unknown"`, with a `reason`.

    Examples:
        >>> ha.solve(ha.position("hex:2")).winning_moves
        ('b1', 'a2')
    """
    deadline = deadline_in(seconds)
    whole_number(megabytes, "`megabytes`", 1, 10**6)
    winner = checked_position(position).winner
    if winner:
        return Solution(winner, ())
    game = position.game
    oracle = oracle_for(game, megabytes)
    if oracle is None:
        return Solution("unknown", None, out_of_reach(game))

    found = ""
    try:
        move = oracle.winning_move(position, deadline)
        if move is None:
            return Solution(game.players[1 - position.mover], ())
        found = f" {printable(move)} wins for {position.to_play}, but other moves may too."
        return Solution(game.players[position.mover], tuple(oracle.winning_moves(position, deadline)))
    except OutOfReachError as error:
        return Solution("unknown", None, str(error))
    except TimeoutError:
        return Solution("unknown", None, f"The search ran out of its {seconds:g} seconds.{found}")


def losing_moves(position: Position, seconds: float) -> list[bool | None]:
    """For each move, whether it threw a win away; None if out of reach. The last are tried first."""
    deadline = deadline_in(seconds)
    history = position.history()
    winners: list[str | None] = [None] * len(history)
    oracle = oracle_for(position.game) if seconds else None
    if oracle:
        with suppress(TimeoutError):
            for index in reversed(range(len(history))):
                winners[index] = oracle.winner(history[index], deadline)

    verdicts: list[bool | None] = []
    for index, before in enumerate(history[:-1]):
        if winners[index] is None:
            verdicts.append(None)
        else:
            was_winning = winners[index] == before.to_play
            verdicts.append(was_winning and winners[index + 1] != before.to_play)
    return verdicts


class PerfectPlayer(Player):
    """When it is lost, it plays the machine's move."""

    def __init__(self, seconds: float = 60.0) -> None:
        self._seconds = seconds
        self._oracles: dict[Game, Oracle] = {}

    def new_game(self) -> None:
        self._oracles.clear()  # a solver's table could change which winning move it finds

    close = new_game

    def choose(self, position: Position, chance: float = 0.0) -> str | None:
        game = position.game
        if game not in self._oracles:
            self._oracles[game] = oracle_of(game)
        try:
            move = self._oracles[game].winning_move(position, deadline_in(self._seconds))
            return move or read(position, "ideal").move
        except OutOfReachError as error:
            raise InputError(f"perfect can't play {printable(game.name)}. {error}") from None
        except TimeoutError:
            raise SolverError(
                f"perfect found no answer in {self._seconds:g} seconds, and won't guess. Try perfect:SECONDS."
            ) from None
