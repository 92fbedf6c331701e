"""How long work tells its caller how far it has come, and how it stops in time."""

import time
from collections.abc import Callable
from numbers import Real

from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import quoted

Progress = Callable[[int, int], None]
"""Is given the steps done, and the steps in all."""


def checked_progress(progress: Progress | None) -> Progress:
    if progress and not callable(progress):
        raise InputError(
            f"`progress` must be a function of steps done and steps in all, not {quoted(progress)}."
        )
    return progress or (lambda done, total: None)


def deadline_in(seconds: float, argument: str = "seconds") -> float:
    if not (isinstance(seconds, Real) and float(seconds) >= 0):
        raise InputError(f"`{argument}` must be zero or more, not {quoted(seconds)}.")
    return time.monotonic() + seconds


def check_time(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise TimeoutError
