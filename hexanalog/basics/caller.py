"""Messages name a setting as their reader gave it: by its flag in a command, or its argument in Python."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import TypeVar

Result = TypeVar("Result")

_is_command: ContextVar[bool] = ContextVar("a command is the caller", default=False)


@contextmanager
def called_by(*, command: bool) -> Iterator[None]:
    token = _is_command.set(command)
    try:
        yield
    finally:
        _is_command.reset(token)


def for_this_caller(work: Callable[..., Result]) -> Callable[..., Result]:
    """The same work, with the same wording in another process."""
    return partial(_work_for, _is_command.get(), work)


def _work_for(command: bool, work: Callable[..., Result], *arguments: object) -> Result:
    with called_by(command=command):
        return work(*arguments)


def setting(argument: str) -> str:
    """`pull_ups` in Python, and --pull-ups in a command."""
    return worded(command=f"--{argument.replace('_', '-')}", python=f"`{argument}`")


def game_number() -> str:
    return worded(command="--game", python="`number`")


def worded(*, command: str, python: str) -> str:
    return command if _is_command.get() else python
