"""How --help looks, and help with an option that belongs to other commands."""

from collections.abc import Callable
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup

from hexanalog.basics.errors import InputError

_SUPPLIES = {
    "--volts": ("--supply", "Real parts run on one supply, and not on ±volts."),
    "--supply": ("--volts", "One supply is for kits."),
}


class PlainCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        known = {flag for param in self.params for flag in param.opts}
        for typed, (meant, why) in _SUPPLIES.items():
            if meant in known and any(word.partition("=")[0] == typed for word in args):
                raise InputError(f"{self.name} takes {meant} in place of {typed}. {why}")
        return super().parse_args(ctx, args)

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
