"""What every method of tuning works with."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hexanalog.experiments.match.registry import Entrant
from hexanalog.experiments.tune.descent import Descent
from hexanalog.experiments.tune.parameters import ParameterSpace
from hexanalog.experiments.workers import Workers
from hexanalog.machines.machine import Machine


class Round(NamedTuple):
    better: Machine | None
    """The round's machine, if it is the best so far."""
    news: str
    measures: Mapping[str, float] = {}
    """How good the best machine so far is, in this method's own terms."""


Rounds = Iterator[Round]
"""A method is a generator, which yields once for each round."""


@dataclass(frozen=True)
class Task:
    space: ParameterSpace
    opponents: Sequence[Entrant]
    seed: int
    workers: Workers
    threads: int
    seconds_left: Callable[[], float]
    """Raises TimeoutError once there are none."""

    def descent(self, space: ParameterSpace) -> Descent:
        return Descent(space, self.threads, self.seconds_left)
