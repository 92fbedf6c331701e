"""What every machine provides."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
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
    margin: Number | None
    """From the level to the nearest signal at another free site; None if there is no other."""
    path: tuple[str, ...] | None
    """In Hex, one best path through the move, or the winning chain."""

    @property
    def move(self) -> str | None:
        """The first candidate."""
        return self.candidates[0] if self.candidates else None


NO_SELECTION = Selection(
    signals=NamedValues(Names.listed(()), np.zeros(0)), candidates=(), level=None, margin=None, path=None
)


class Machine(ABC, Generic[GameT]):
    """Fixed wiring with a switch for each site, and a selector that reads the meters."""

    signal_unit: ClassVar[str]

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
            f"Position: {position}",
            "After editing, run: hexanalog inspect POSITION --deck THIS_FILE",
        )
        return Circuit(
            self.wiring, self.wiring.closed_by(position.board), self.wiring.values(ohms, volts), heading
        )

    def full_scale(self, volts: float, amps: float) -> float:
        return volts if self.signal_unit == "V" else amps

    def select(self, position: Position, signals: Numbers, tolerance: float) -> Selection:
        """Fractions are compared exactly if the tolerance is zero."""
        free = position.board == FREE
        exactly = signals.dtype == object and not tolerance
        choice = self.choose(position, _ranks(signals) if exactly else signals.astype(np.float64), tolerance)
        level = margin = None
        if choice.decisive is not None:
            level = signals[choice.decisive]
            others = free.copy()
            others[list(choice.candidates)] = False
            if others.any():
                margin = np.abs(signals[others] - level).min()
                margin = plain(margin if margin > tolerance else margin * 0)
        names = self.game.site_names
        return Selection(
            signals=NamedValues(names, signals, free),
            candidates=tuple(names[site] for site in choice.candidates),
            level=None if level is None else plain(level),
            margin=margin,
            path=None if choice.path is None else tuple(names[site] for site in choice.path),
        )


def _ranks(values: Numbers) -> Floats:
    """Floats in the same order as these Fractions, however close they lie."""
    rank = {value: index for index, value in enumerate(sorted(set(values.tolist())))}
    return np.array([rank[value] for value in values.tolist()], dtype=np.float64)
