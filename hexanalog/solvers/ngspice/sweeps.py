"""Sweeping one source of a deck over several ranges, each of which may depend on the last one's results."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from hexanalog.basics.arrays import Floats
from hexanalog.basics.browser import IN_BROWSER
from hexanalog.basics.errors import SolverError
from hexanalog.circuits.deck import bare_deck
from hexanalog.solvers.ngspice.library import Library, load_library
from hexanalog.solvers.ngspice.messages import NOT_CONVERGED, NgspiceComplaint, is_progress
from hexanalog.solvers.ngspice.program import run_analysis
from hexanalog.solvers.ngspice.solver import choose_runner


class Span(NamedTuple):
    """A source's values, in so many equal steps."""

    source: str
    start: float
    stop: float
    steps: int

    @property
    def step(self) -> float:
        return (self.stop - self.start) / self.steps

    def __str__(self) -> str:
        """As ngspice's `dc` takes it. It adds the steps up, so the end lies half a step on, for rounding."""
        return f"dc {self.source.lower()} {self.start!r} {self.stop + self.step / 2!r} {self.step!r}"


# From a span and the names of the vectors wanted, to at least those of them that exist.
Sweeper = Callable[[Span, Sequence[str]], Mapping[str, Floats]]


@contextmanager
def sweeper_for(statements: Sequence[str]) -> Iterator[Sweeper]:
    """For a deck that we wrote. The library reads it just once, and the program for each sweep."""
    choose_runner()  # says how to install ngspice, if there is none
    library = _library_if_any()
    try:
        if library:
            with library.loaded(bare_deck(statements), is_progress) as analyse:
                yield lambda span, wanted: analyse(str(span), wanted)
        else:
            yield lambda span, _: run_analysis(bare_deck([*statements, f".{span}"]), None, is_progress)
    except NgspiceComplaint as error:
        raise SolverError(f"{NOT_CONVERGED}. It says: {error.said}") from None


def _library_if_any() -> Library | None:
    if IN_BROWSER:
        return None
    try:
        return load_library()
    except SolverError:
        return None
