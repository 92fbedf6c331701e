"""The errors and notices that users meet.

A message carries the name of a setting as its Python argument, in backticks: `pull_ups`, or `force=True`.
"""

import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Integral

from hexanalog.basics.phrases import printable, quoted

# A user's own text is in quotation marks, and is matched only to be passed over.
_SETTING = re.compile(r"""(?<!\w)(['"])(?:\\.|(?!\1).)*\1|`(?P<name>\w+)(?:=(?P<value>[^`]*))?`""")


class HexanalogError(Exception):
    """The base of every error that hexanalog raises on purpose."""


class InputError(HexanalogError, ValueError):
    """The request is at fault. The command line exits with 2."""


class UnknownSiteError(InputError):
    """A move names no site of the board."""


class IllegalMoveError(InputError):
    """A move names a site that is taken, or comes after the end of the game."""


class UnrecognisedError(InputError):
    """The text is no game or record that we know, so it may be something else."""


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


@contextmanager
def each_notice_once() -> Iterator[None]:
    with collecting_notices() as collected:
        yield
    for message in collected:
        notify(message)


def with_flags(message: str, flags: Mapping[str, str]) -> str:
    """The message for a front end that calls its settings by these names: `ties='some'` is --ties some."""

    def flag(found: re.Match[str]) -> str:
        values = re.findall(r"\w+", found["value"] or "") if found["value"] != "True" else []
        return " ".join([flags[found["name"]], *values]) if found["name"] in flags else found[0]

    return _SETTING.sub(flag, message)


def expect(value: object, kind: type | tuple[type, ...], example: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"Expected {example}, not {value!r:.80}.")


def whole_number(value: int, what: str, least: int, most: int = 2**63 - 1) -> int:
    if not (isinstance(value, Integral) and least <= value <= most):
        span = f"from {least:,} " + (f"to {most:,}" if most < 2**63 - 1 else "up")
        raise InputError(f"{what} must be a whole number {span}, not {quoted(value)}.")
    return int(value)


def one_of(value: str, choices: Collection[str], what: str) -> None:
    if value not in choices:
        raise InputError(f"{what} must be one of {', '.join(choices)}, not {quoted(value)}.")


def check_text(text: str, what: str) -> None:
    """JSON and Python can both spell half of a character, which no file can hold."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        half = printable(text[error.start])
        raise InputError(
            f"{what} holds {half}, a lone surrogate, which is half of a character. "
            f"Take it out of {quoted(text)}."
        ) from None


def too_large(name: str, limit: str) -> TooLargeError:
    return TooLargeError(f"{printable(name)} is too large: {limit}.")


@contextmanager
def if_malformed(message: str) -> Iterator[None]:
    """Stored data of the wrong shape makes its reader stumble. Say this instead."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise (error if isinstance(error, InputError) else InputError(message)) from None


def check_format(found: int, newest: int, what: str = "it") -> None:
    if found > newest:
        raise InputError(f"{what} has format {found!r:.20}, which needs a newer hexanalog.")


@contextmanager
def found_in(where: str) -> Iterator[None]:
    """Start the message of any bad input with the file, line or move that holds it."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{where}: {error}" if where else str(error)) from None
