"""What a tolerance study found."""

from dataclasses import dataclass
from typing import NamedTuple

from hexanalog.basics.display import Drawable
from hexanalog.basics.statistics import Share
from hexanalog.basics.tables import Table, table_of
from hexanalog.games.position import Position
from hexanalog.hardware.real.flaws import Flaws
from hexanalog.machines.machine import Machine


class PositionResult(NamedTuple):
    position: Position
    candidates: tuple[str, ...]
    """The ideal machine's."""
    agreement: Share
    moves: dict[str, int]
    """How many builds play each move, commonest first."""
    gap: float | None
    """The volts that part the move from the runner-up on the bench."""
    bits_needed: int | None
    """Those of a converter that spans the supply in steps no larger than the gap."""


class Check(NamedTuple):
    """A sample of the builds, solved both in the kernel and by a solver."""

    solver: str
    max_voltage_error: float


@dataclass(frozen=True, repr=False)
class ToleranceStudy(Drawable):
    machine: Machine
    flaws: Flaws
    builds: int
    solver: str
    results: tuple[PositionResult, ...]
    every_move: Share
    """The builds that agree in every position."""
    grades: dict[float, Share]
    """The agreement at each tolerance in which resistors are sold."""
    target: float
    check: Check | None
    """None for non-linear parts, which no second solver can take."""
    by_tolerance: dict[float, tuple[Share, ...]]
    """At each grade and at the study's own tolerance, the agreement in each position."""

    @property
    def tolerance(self) -> float:
        return self.flaws.tolerance

    @property
    def agreement(self) -> Share:
        """Over all the positions. They share their builds, so the interval is that of one position."""
        return Share(sum(result.agreement.hits for result in self.results) / len(self.results), self.builds)

    @property
    def loosest(self) -> float | None:
        """The loosest grade that reaches the target, if any does."""
        return next((grade for grade, share in self.grades.items() if share.value >= self.target), None)

    def table(self) -> Table:
        """A row for each position at each tolerance, with the share that keeps the move and its interval."""
        rows = (
            (str(result.position), tolerance, int(share.trials), share.value, *share.interval)
            for tolerance, shares in self.by_tolerance.items()
            for result, share in zip(self.results, shares, strict=True)
        )
        return table_of(("position", "tolerance", "builds", "agreement", "low", "high"), rows)

    def __repr__(self) -> str:
        return f"<ToleranceStudy: {self.builds:,} builds keep the ideal move in {self.agreement}>"
