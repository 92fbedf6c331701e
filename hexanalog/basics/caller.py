"""Messages name a setting as their reader gave it: by its flag in a command, or its argument in Python."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_command: ContextVar[bool] = ContextVar("a command is the caller", default=False)


@contextmanager
def called_by(*, command: bool) -> Iterator[None]:
    token = _is_command.set(command)
    try:
        yield
    finally:
        _is_command.reset(token)


def setting(argument: str) -> str:
    """`pull_ups` in Python, and --pull-ups in a command."""
    return worded(command=f"--{argument.replace('_', '-')}", python=f"`{argument}`")


def game_number() -> str:
    return worded(command="--game", python="`number`")


def worded(*, command: str, python: str) -> str:
    return command if _is_command.get() else python
