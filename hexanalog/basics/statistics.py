"""Shares with their uncertainty."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

_Z_95 = 1.959963984540054


class Share(NamedTuple):
    hits: float
    trials: float

    @property
    def value(self) -> float:
        return self.hits / self.trials if self.trials else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays sound near 0 and 1."""
        if not self.trials:
            return 0.0, 1.0
        share = self.value
        pull = _Z_95**2 / self.trials  # towards a half
        middle = share + pull / 2
        reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
        # At the ends, rounding would leave it a hair short of 0 or 1.
        low = (middle - reach) / (1 + pull) if self.hits else 0.0
        high = (middle + reach) / (1 + pull) if self.hits < self.trials else 1.0
        return low, high

    def __str__(self) -> str:
        return "{:.1%} ({:.1%} to {:.1%})".format(self.value, *self.interval)


class GroupedShare(Share):
    """A share whose trials come in groups that may go alike, such as two games from one opening."""

    effective_trials: float
    """So many independent trials would tell as much."""

    @classmethod
    def of(cls, groups: Sequence[tuple[int, int]]) -> Self:
        """From the hits and the trials of each group. The groups are independent of each other.

        This is the design effect of cluster sampling: the groups' variance against the binomial one.
        """
        found = cls(sum(hits for hits, _ in groups), sum(trials for _, trials in groups))
        spread = found.value * (1 - found.value)
        sizes = sum(trials**2 for _, trials in groups)
        # At worst a group's trials all go alike. One such group is added, lest a few that agree seem certain.
        worst = spread * sizes / max(len(groups), 1)
        variance = sum((hits - found.value * trials) ** 2 for hits, trials in groups) + worst
        found.effective_trials = found.trials**2 * (spread / variance if spread > 0 else 1 / max(sizes, 1))
        return found

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, on the effective number of trials."""
        return Share(self.value * self.effective_trials, self.effective_trials).interval
