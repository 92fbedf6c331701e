"""What every selector provides."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask, Number, Numbers, plain
from hexanalog.basics.cached import cached_property
from hexanalog.basics.compiled import compiled
from hexanalog.basics.names import NamedValues
from hexanalog.basics.phrases import printable
from hexanalog.games.base import Game
from hexanalog.games.cells import CellGame
from hexanalog.games.goal import smallest_chain
from hexanalog.games.position import FREE, Position

# Floating-point signals this close, as a share of full scale, are tied.
TIE_TOLERANCE = 1e-9
# From here on the plain selector would take longer than the solve, so the compiled one is worth loading.
_COMPILED_FROM_SITES = 2_000

GameT = TypeVar("GameT", bound=Game, covariant=True)


Tables = Any
"""Whatever a selector's `mark` needs to know of the game, in a form that numba can take."""


class Marking(NamedTuple):
    """Each array has a row for each board. `mark` is given the first four, and fills in the last two."""

    signals: Floats
    boards: Ints
    movers: Ints
    tolerances: Floats
    candidates: Mask
    decisive: Ints
    """A site whose signal is the level, or -1 in a finished game."""

    @classmethod
    def blank(cls, signals: Floats, boards: Ints, mover: int, tolerance: float) -> "Marking":
        count = len(boards)
        movers = np.full(count, mover, np.int8)
        tolerances = np.full(count, float(tolerance))
        return cls(
            signals, boards, movers, tolerances, np.zeros(boards.shape, bool), np.zeros(count, np.intp)
        )


Marker = Callable[[Marking, Tables], None]
FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])


class Choice(NamedTuple):
    """A selector's answer for one position, with what it was given."""

    position: Position
    signals: Floats
    tolerance: float
    candidates: list[int]
    decisive: int


@dataclass(frozen=True, eq=False, kw_only=True)
class Selection:
    """What the selector makes of the meters. In a finished game there are no candidates."""

    signals: Mapping[str, Number | None] = field(default_factory=dict)
    """What the meter of each free site shows."""
    candidates: tuple[str, ...] = ()
    """Every tied move, in board order."""
    level: Number | None = None
    """The candidates' signal."""
    # These two cost more than the move does, so they are found only when asked for.
    _path: Callable[[], tuple[str, ...] | None] | None = field(default=None, repr=False)
    _margin: Callable[[], Number | None] | None = field(default=None, repr=False)

    @cached_property
    def path(self) -> tuple[str, ...] | None:
        """In Hex, one best path through the move, or the winning chain."""
        return self._path() if self._path else None

    @cached_property
    def margin(self) -> Number | None:
        """How far the runner-up's signal lies from the level; None if no other site is free."""
        return self._margin() if self._margin else None

    @property
    def move(self) -> str | None:
        """The first candidate."""
        return self.candidates[0] if self.candidates else None


class Electrics(NamedTuple):
    voltages: Floats
    supply_current: Floats


@dataclass(frozen=True, eq=False)
class Batch:
    move: Ints
    """For each position, the first candidate's index in `game.sites`, or -1 where the game is over."""
    signals: Floats
    """(positions, sites). A link that is taken reads 0, and so does every link in a finished game."""
    candidates: Mask
    """(positions, sites)."""
    # These cost another solve, so they are found only when asked for.
    _nodes: Callable[[], tuple[str, ...]] = field(default=tuple, repr=False)
    _solve: Callable[[], Electrics] | None = field(default=None, repr=False)

    @cached_property
    def nodes(self) -> tuple[str, ...]:
        """The names of the circuit's nodes."""
        return self._nodes()

    @property
    def voltages(self) -> Floats:
        """(positions, nodes). NaN where a node floats, and everywhere if the supply is shorted."""
        return self._electrics.voltages

    @property
    def supply_current(self) -> Floats:
        """For each position, the amps that leave the highest rail. NaN if the supply is shorted."""
        return self._electrics.supply_current

    @cached_property
    def _electrics(self) -> Electrics:
        assert self._solve is not None
        return self._solve()

    @classmethod
    def empty(cls, boards: Ints) -> Self:
        return cls(np.empty(len(boards), np.intp), np.empty(boards.shape), np.zeros(boards.shape, bool))


@dataclass(frozen=True)
class Selector(Generic[GameT]):
    """One source, `mark`, serves a single reading as plain Python and a batch as compiled code."""

    game: GameT
    name: ClassVar[str]
    """As a machine's file spells it."""
    mark: ClassVar[Marker]
    level_name: ClassVar[str] = "chosen signal"
    by_hand: ClassVar[tuple[str, ...]]
    """The rule as steps, for someone who has written down each free site's signal."""

    @cached_property
    def tables(self) -> Tables:
        return ()

    def reason(self, position: Position, level: str) -> str:
        """Why the machine moves as it does, as a phrase, given the level as text."""
        return f"the choice of the selector {printable(self.name)}, at {level}"

    def path(self, choice: Choice) -> Sequence[int] | None:
        """On a board of cells, the chain that has ended the game."""
        game = self.game
        position = choice.position
        if not (position.winner and isinstance(game, CellGame)):
            return None
        joiner = game.rules.winners.index(game.player_index(position.winner) + 1)
        stones = np.flatnonzero(position.board == joiner + 1).tolist()
        return smallest_chain(game.rules.goals[joiner], stones, len(position.board))

    def ranked(self, position: Position, signals: Numbers) -> Floats:
        """Floats on which the selector decides as it would on these Fractions."""
        return ranks(signals)

    def gaps(self, choice: Choice, signals: Numbers) -> Numbers:
        """How far each site lies behind the candidates."""
        return np.asarray(np.abs(signals - signals[choice.decisive]))

    def runners_up(self, choice: Choice) -> Sequence[int]:
        """The sites that could take the candidates' place. If none is named, any free site could."""
        return ()

    def outlook(self, signals: Floats, moves: Ints) -> Floats:
        """For a batch of a standard machine: how good things look for the first player, to guide a search."""
        return np.asarray(-signals[np.arange(len(moves)), moves])

    def maybe_compiled(self, function: FunctionT) -> FunctionT:
        """A part of the selector: compiled for a large board, and else as it is."""
        return compiled(function) if len(self.game.site_names) >= _COMPILED_FROM_SITES else function

    def choose(self, position: Position, signals: Numbers, tolerance: float) -> Choice:
        """Fractions are compared exactly if the tolerance is zero."""
        exactly = signals.dtype == object and not tolerance
        order = self.ranked(position, signals) if exactly else signals.astype(np.float64)
        work = Marking.blank(order[None], position.board[None].copy(), position.mover, tolerance)
        self.maybe_compiled(type(self).mark)(work, self.tables)
        return Choice(
            position, order, tolerance, np.flatnonzero(work.candidates).tolist(), int(work.decisive[0])
        )

    def choose_many(self, boards: Ints, movers: Ints, tolerances: Floats, batch: Batch) -> None:
        """Fill in the batch's candidates and moves from its signals."""
        work = Marking(batch.signals, boards, movers, tolerances, batch.candidates, batch.move)
        compiled(type(self).mark)(work, self.tables)
        batch.move[:] = np.where(batch.move < 0, -1, batch.candidates.argmax(axis=1))

    def select(self, position: Position, signals: Numbers, tolerance: float) -> Selection:
        choice = self.choose(position, signals, tolerance)
        names = self.game.site_names
        return Selection(
            signals=NamedValues(names, signals, position.board == FREE),
            candidates=tuple(names[site] for site in choice.candidates),
            level=plain(signals[choice.decisive]) if choice.candidates else None,
            _path=partial(self._named_path, choice),
            _margin=partial(self._margin, choice, signals),
        )

    def _named_path(self, choice: Choice) -> tuple[str, ...] | None:
        path = self.path(choice)
        return None if path is None else tuple(self.game.site_names[site] for site in path)

    def _margin(self, choice: Choice, signals: Numbers) -> Number | None:
        others = choice.position.board == FREE
        others[choice.candidates] = False
        if not (choice.candidates and others.any()):
            return None
        gaps = self.gaps(choice, signals)
        if gaps[others].min() <= choice.tolerance:  # only the tie rule parts them, so the margin is zero
            return plain(gaps[choice.decisive])
        return plain(gaps[list(self.runners_up(choice)) or others].min())


def ranks(values: Numbers) -> Floats:
    """Floats in the same order as these Fractions, however close they lie."""
    rank = {value: index for index, value in enumerate(sorted(set(values.tolist())))}
    return np.array([rank[value] for value in values.tolist()], dtype=np.float64)
