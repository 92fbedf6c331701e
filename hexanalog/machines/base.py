"""What every machine provides."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask, Number, Numbers, plain
from hexanalog.basics.compiled import compiled
from hexanalog.basics.names import NamedValues, Names
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.wiring import Wiring
from hexanalog.games.base import Game
from hexanalog.games.position import FREE, Position

# Floating-point signals this close, as a share of full scale, are tied.
TIE_TOLERANCE = 1e-9
GAME_NOTE = "Game: "
# From here on, loading the compiled selector is quicker than running the plain one.
_COMPILED_FROM_SITES = 30_000

GameT = TypeVar("GameT", bound=Game, covariant=True)


Tables = tuple[Any, ...]
# From signals, boards, movers, tolerances and the machine's tables, it marks each board's candidates, and
# gives a site whose signal is the level, or -1 in a finished game.
Selector = Callable[[Floats, Ints, Ints, Floats, Tables, Mask, Ints], None]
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

    signals: Mapping[str, Number | None]
    """At each free site: volts in Hex, absolute amps in a switching game."""
    candidates: tuple[str, ...]
    """Every tied move, in board order."""
    level: Number | None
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


NO_SELECTION = Selection(signals=NamedValues(Names.listed(()), np.zeros(0)), candidates=(), level=None)


class Machine(ABC, Generic[GameT]):
    """Fixed wiring with a switch for each site, and a selector that reads the meters."""

    signal_unit: ClassVar[str]
    level_name: ClassVar[str]
    historical: ClassVar[bool] = True
    """False for a machine of this project's own design."""
    selector: ClassVar[Selector]
    switch_note: ClassVar[str]
    by_hand: ClassVar[tuple[str, ...]]
    """The selector as steps for someone with a voltmeter."""

    def __init__(self, game: GameT) -> None:
        self.game = game

    @property
    @abstractmethod
    def node_count(self) -> int:
        """Known without building the wiring, so that a board past a limit is refused at once."""

    @property
    @abstractmethod
    def rails(self) -> tuple[int, int]:
        """The nodes at the highest and the lowest voltage. The wiring's first branch feeds the highest."""

    @abstractmethod
    def wire(self) -> Wiring: ...

    @property
    @abstractmethod
    def metered(self) -> Ints:
        """For each site, the node whose voltage is its signal, or the branch whose current is."""

    @abstractmethod
    def selector_tables(self) -> Tables: ...

    @abstractmethod
    def reason(self, position: Position, level: str) -> str:
        """Why the machine moves as it does, as a phrase, given the level as text."""

    def path(self, choice: Choice) -> Sequence[int] | None:
        return None

    def ranked(self, position: Position, signals: Numbers) -> Floats:
        """Floats on which the selector decides as it would on these Fractions."""
        return ranks(signals)

    def gaps(self, choice: Choice, signals: Numbers) -> Numbers:
        """How far each site lies behind the candidates."""
        return np.asarray(np.abs(signals - signals[choice.decisive]))

    def runners_up(self, choice: Choice) -> Sequence[int]:
        """The sites that could take the candidates' place. If none is named, any free site could."""
        return ()

    @abstractmethod
    def outlook(self, signals: Floats, moves: Ints) -> Floats:
        """For each of a batch's readings, how good things look for the first player, to guide a search."""

    def shorts_supply(self, position: Position) -> bool:
        return False

    @cached_property
    def wiring(self) -> Wiring:
        return self.wire()

    def circuit(self, position: Position, ohms: float, volts: float) -> Circuit:
        closed, value = self.wiring.closed_by(position.board), self.wiring.values(ohms, volts)
        return Circuit(self.wiring, closed, value, _Heading(position, self.switch_note, self.historical))

    def full_scale(self, volts: float, amps: float) -> float:
        return volts if self.signal_unit == "V" else amps

    @cached_property
    def tables(self) -> Tables:
        return self.selector_tables()

    def signals(self, node_volts: Numbers, branch_amps: Numbers) -> Numbers:
        """What the meter at each site shows."""
        return node_volts[self.metered] if self.signal_unit == "V" else np.abs(branch_amps[self.metered])

    def suited(self, function: FunctionT) -> FunctionT:
        """A part of the selector: compiled for a large board, and else as it is."""
        return compiled(function) if len(self.game.site_names) >= _COMPILED_FROM_SITES else function

    def select(self, position: Position, signals: Numbers, tolerance: float) -> Selection:
        """Fractions are compared exactly if the tolerance is zero."""
        exactly = signals.dtype == object and not tolerance
        order = self.ranked(position, signals) if exactly else signals.astype(np.float64)
        marked, decisive = np.zeros((1, len(order)), dtype=bool), np.zeros(1, dtype=np.intp)
        given = (
            order[None],
            position.board[None].copy(),
            np.full(1, position.mover, np.int8),
            np.full(1, tolerance, np.float64),
        )
        self.suited(type(self).selector)(*given, self.tables, marked, decisive)
        choice = Choice(position, order, tolerance, np.flatnonzero(marked).tolist(), int(decisive[0]))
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
        if gaps[others].min() <= choice.tolerance:
            return plain(gaps[choice.decisive])
        return plain(gaps[list(self.runners_up(choice)) or others].min())


@dataclass(frozen=True)
class _Heading:
    """A deck's first lines, which are worked out only if a deck is written."""

    position: Position
    note: str
    historical: bool

    def __iter__(self) -> Iterator[str]:
        position, game = self.position, self.position.game
        state = f"{position.winner} has won" if position.winner else f"{position.to_play} to play"
        yield f"{game.name}, {state}"
        yield f"{GAME_NOTE}{game.name}"
        yield f"Position: {' '.join([str(position), *map(shlex.quote, game.options)])}"
        yield "After editing, run: hexanalog inspect POSITION --deck THIS_FILE"
        yield self.note
        if not self.historical:
            yield "This machine is hexanalog's own design, and not Bell Labs'."


def ranks(values: Numbers) -> Floats:
    """Floats in the same order as these Fractions, however close they lie."""
    rank = {value: index for index, value in enumerate(sorted(set(values.tolist())))}
    return np.array([rank[value] for value in values.tolist()], dtype=np.float64)
