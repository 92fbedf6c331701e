"""Shares with their uncertainty."""

import math
from typing import NamedTuple

_Z_95 = 1.959963984540054


class Share(NamedTuple):
    hits: float
    trials: int

    @property
    def value(self) -> float:
        return self.hits / self.trials if self.trials else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays sound near 0 and 1."""
        if not self.trials:
            return 0.0, 1.0
        share, pull = self.value, _Z_95**2 / self.trials
        reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
        low, high = ((share + pull / 2 + sign * reach) / (1 + pull) for sign in (-1, 1))
        return low if self.hits else 0.0, high if self.hits < self.trials else 1.0

    def __str__(self) -> str:
        return "{:.1%} ({:.1%} to {:.1%})".format(self.value, *self.interval)
