"""The errors and notices that users meet."""

import difflib
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Integral


class HexanalogError(Exception):
    """The base of every error that hexanalog raises on purpose."""


class InputError(HexanalogError, ValueError):
    """The request is at fault. The command line exits with 2."""


class UnknownSiteError(InputError):
    """A move names no site of the board."""


class IllegalMoveError(InputError):
    """A move names a site that is taken, or comes after the end of the game."""


class TooLargeError(InputError):
    """The input is past a stated limit."""


class SolverError(HexanalogError, RuntimeError):
    """The environment or the solver failed. The command line exits with 3."""


class Notice(UserWarning):
    """Something that the user should know, though the work went on."""


_collected: ContextVar[list[str] | None] = ContextVar("notices", default=None)


def notify(message: str) -> None:
    if (collected := _collected.get()) is None:
        warnings.warn(message, Notice, stacklevel=3)
    elif message not in collected:
        collected.append(message)


@contextmanager
def collecting_notices() -> Iterator[list[str]]:
    """For one thread's work alone, which `warnings.catch_warnings` can't do."""
    token = _collected.set(collected := list[str]())
    try:
        yield collected
    finally:
        _collected.reset(token)


def expect(value: object, kind: type | tuple[type, ...], example: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"Expected {example}, not {value!r:.80}.")


def whole_number(value: int, what: str, least: int, most: int = 2**63 - 1) -> int:
    if not (isinstance(value, Integral) and least <= value <= most):
        span = f"from {least:,} " + (f"to {most:,}" if most < 2**63 - 1 else "up")
        raise InputError(f"{what} must be a whole number {span}, not {quoted(value)}.")
    return int(value)


def quoted(text: object, limit: int = 80) -> str:
    """Show a user's text in a message: on one line, with no control characters, and short."""
    shown = str(text)
    return repr(shown if len(shown) <= limit else shown[:limit] + "…")


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or nothing if none is near."""
    by_folded = {name.casefold(): name for name in known}
    nearest = difflib.get_close_matches(word[:80].casefold(), by_folded, n=1, cutoff=0.5)
    return f" Did you mean {quoted(by_folded[nearest[0]])}?" if nearest else ""


def listing(names: Iterable[str], limit: int = 8) -> str:
    """Names for a message, cut short if there are many."""
    every = list(names)
    shown = ", ".join(printable(name) for name in every[:limit])
    return shown if len(every) <= limit else f"{shown} and {len(every) - limit} more"


def printable(text: str) -> str:
    """The text with line breaks and other control characters written as escapes."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
