"""How --help looks."""

from collections.abc import Callable
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup


class PlainCommand(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))


class PlainGroup(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))


def listed(command: Callable[..., None]) -> str:
    """A command's entry in the overview: its first sentence, with its example on the next line."""
    summary, *_, example = (" ".join(part.split()) for part in str(command.__doc__).split("\n\n"))
    example = example.removeprefix("Example: ").partition(", then")[0]
    # \b keeps the line ends, and two spaces make Markdown break the line.
    return f"\b\n{summary.partition('. ')[0].rstrip('.')}  \n{example}"


def _without_types(params: list[Any]) -> list[Any]:
    """Typer would print Python's types, and `--json <bool>` reads as if the flag took a value."""
    for param in params:
        if isinstance(param, TyperArgument) or param.is_flag:
            setattr(param, "display_type_rich", lambda ctx: None)  # noqa: B010 (mypy forbids the assignment)
    return params
