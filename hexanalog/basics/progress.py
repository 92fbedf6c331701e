"""How long work tells its caller how far it has come."""

from collections.abc import Callable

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
