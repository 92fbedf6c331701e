"""What every machine provides."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from hexanalog.basics.arrays import Floats, Number, Numbers, plain
from hexanalog.basics.names import NamedValues, Names
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.wiring import Wiring
from hexanalog.games.base import Game
from hexanalog.games.position import FREE, Position

# Floating-point signals this close, as a share of full scale, are tied.
TIE_TOLERANCE = 1e-9
GAME_NOTE = "Game: "

GameT = TypeVar("GameT", bound=Game, covariant=True)


class Choice(NamedTuple):
    """A selector's answer as site indices. `decisive` is a site whose signal is the level."""

    candidates: Sequence[int] = ()
    decisive: int | None = None
    path: Sequence[int] | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Selection:
    """What the selector makes of the meters. In a finished game there are no candidates."""

    signals: Mapping[str, Number | None]
    """At each free site: volts in Hex, absolute amps in a switching game."""
    candidates: tuple[str, ...]
    """Every tied move, in board order."""
    level: Number | None
    """The candidates' signal."""
    path: tuple[str, ...] | None
    """In Hex, one best path through the move, or the winning chain."""
    _margin: Callable[[], Number | None] | None = field(default=None, repr=False)

    @property
    def margin(self) -> Number | None:
        """How far the runner-up's signal lies from the level; None if no other site is free."""
        return self._margin() if self._margin else None

    @property
    def move(self) -> str | None:
        """The first candidate."""
        return self.candidates[0] if self.candidates else None


NO_SELECTION = Selection(
    signals=NamedValues(Names.listed(()), np.zeros(0)), candidates=(), level=None, path=None
)


class Machine(ABC, Generic[GameT]):
    """Fixed wiring with a switch for each site, and a selector that reads the meters."""

    signal_unit: ClassVar[str]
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

    @abstractmethod
    def signals(self, node_volts: Numbers, branch_amps: Numbers) -> Numbers:
        """What the meter at each site shows."""

    @abstractmethod
    def choose(self, position: Position, signals: Floats, tolerance: float) -> Choice:
        """The selector. It may use only the order of the signals, and the tolerance."""

    @abstractmethod
    def reason(self, position: Position, level: str) -> str:
        """Why the machine moves as it does, as a phrase, given the level as text."""

    def runners_up(self, position: Position, signals: Floats, candidates: Sequence[int]) -> Sequence[int]:
        """The sites that could take the candidates' place. If none is named, any free site could."""
        return ()

    def shorts_supply(self, position: Position) -> bool:
        return False

    @cached_property
    def wiring(self) -> Wiring:
        return self.wire()

    def circuit(self, position: Position, ohms: float, volts: float) -> Circuit:
        state = f"{position.winner} has won" if position.winner else f"{position.to_play} to play"
        heading = (
            f"{self.game.name}, {state}",
            f"{GAME_NOTE}{self.game.name}",
            f"Position: {' '.join([str(position), *map(shlex.quote, self.game.options)])}",
            "After editing, run: hexanalog inspect POSITION --deck THIS_FILE",
            self.switch_note,
        )
        return Circuit(
            self.wiring, self.wiring.closed_by(position.board), self.wiring.values(ohms, volts), heading
        )

    def full_scale(self, volts: float, amps: float) -> float:
        return volts if self.signal_unit == "V" else amps

    def select(self, position: Position, signals: Numbers, tolerance: float) -> Selection:
        """Fractions are compared exactly if the tolerance is zero."""
        exactly = signals.dtype == object and not tolerance
        order = _ranks(signals) if exactly else signals.astype(np.float64)
        choice = self.choose(position, order, tolerance)
        names = self.game.site_names
        return Selection(
            signals=NamedValues(names, signals, position.board == FREE),
            candidates=tuple(names[site] for site in choice.candidates),
            level=None if choice.decisive is None else plain(signals[choice.decisive]),
            path=None if choice.path is None else tuple(names[site] for site in choice.path),
            # Found only when asked for, since in Hex it costs as much as the move.
            _margin=partial(self._margin, position, signals, order, choice, tolerance),
        )

    def _margin(
        self, position: Position, signals: Numbers, order: Floats, choice: Choice, tolerance: float
    ) -> Number | None:
        others = position.board == FREE
        others[list(choice.candidates)] = False
        if choice.decisive is None or not others.any():
            return None
        gaps = np.abs(signals - signals[choice.decisive])
        if gaps[others].min() <= tolerance:
            return plain(gaps[choice.decisive])
        return plain(gaps[list(self.runners_up(position, order, choice.candidates)) or others].min())


def _ranks(values: Numbers) -> Floats:
    """Floats in the same order as these Fractions, however close they lie."""
    rank = {value: index for index, value in enumerate(sorted(set(values.tolist())))}
    return np.array([rank[value] for value in values.tolist()], dtype=np.float64)
